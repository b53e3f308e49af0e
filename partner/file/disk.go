package file

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
)

// openFolder makes the folder if it is not there.
func openFolder(folder string) (*os.Root, error) {
	folder = filepath.Clean(folder)
	root, err := os.OpenRoot(folder)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(folder) == folder {
		return root, err
	}
	parent, err := openFolder(filepath.Dir(folder))
	if err != nil {
		return nil, err
	}
	defer parent.Close()
	if err := cmp.Or(parent.MkdirAll(filepath.Base(folder), 0o777), syncFolders(parent, ".")); err != nil {
		return nil, err
	}
	return os.OpenRoot(folder)
}

// drafting has the drafts that are being written. An attempt that has timed out may still be at work.
var drafting sync.Map

// write makes a file appear whole, and never over another: that is fs.ErrExist, unless its content is the same.
func write(root *os.Root, name string, content []byte, owner string) error {
	folder, draft := filepath.Dir(name), draftOf(name, owner)
	path := filepath.Join(root.Name(), draft)
	if _, busy := drafting.LoadOrStore(path, nil); busy {
		return syscall.EBUSY
	}
	defer drafting.Delete(path)

	if err := root.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	_ = root.Remove(draft)
	err := writeDraft(root, draft, content)
	if err == nil {
		err = moveNew(root, draft, name)
	}
	if err != nil {
		_ = root.Remove(draft)
		if !holds(root, name, content) {
			return err
		}
	}
	for ; folder != "."; folder = filepath.Dir(folder) {
		if err := syncFolders(root, folder); err != nil {
			return err
		}
	}
	return syncFolders(root, ".")
}

// draftOf is the same each time that an owner writes a file, which so clears away what a crash left.
func draftOf(name, owner string) string {
	digest := sha256.Sum256([]byte(owner + "\x00" + name))
	return filepath.Join(filepath.Dir(name), fmt.Sprintf(".segno-%x.tmp", digest[:12]))
}

func writeDraft(root *os.Root, draft string, content []byte) error {
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return cmp.Or(err, file.Sync(), file.Close())
}

func holds(root *os.Root, name string, content []byte) bool {
	info, err := root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(content)) {
		return false
	}
	there, err := read(root, name, info)
	return err == nil && bytes.Equal(there, content)
}

var errChanged = errors.New("it has changed")

// read returns the content of the file that was seen, or errChanged.
func read(root *os.Root, name string, seen fs.FileInfo) ([]byte, error) {
	// Opening a named pipe that has taken the file's place must not wait for a writer.
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !unchanged(seen, info) {
		return nil, cmp.Or(err, errChanged)
	}
	content := make([]byte, seen.Size())
	_, failed := io.ReadFull(file, content)
	if info, err := file.Stat(); err != nil || !unchanged(seen, info) {
		return nil, cmp.Or(err, errChanged)
	}
	return content, failed
}

func unchanged(before, now fs.FileInfo) bool {
	return os.SameFile(before, now) && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime())
}

// moveNew renames a file, and fails with fs.ErrExist where a plain rename would replace another.
func moveNew(root *os.Root, from, to string) error {
	if err := renameNew(root, from, to); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return moveByLink(root, from, to)
}

func moveByLink(root *os.Root, from, to string) error {
	err := root.Link(from, to)
	if err == nil {
		return root.Remove(from)
	}
	if errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return moveIfFree(root, from, to) // the file system has no hard links
}

// moveIfFree is moveNew for a name that nobody else is about to take.
func moveIfFree(root *os.Root, from, to string) error {
	if _, err := root.Lstat(to); !errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(err, fs.ErrExist)
	}
	return root.Rename(from, to)
}

// syncFolders makes the names in folders outlast a power cut. Windows and some file systems have no call for that.
func syncFolders(root *os.Root, names ...string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	for _, name := range names {
		folder, err := root.Open(name)
		if err != nil {
			return err
		}
		err = cmp.Or(folder.Sync(), folder.Close())
		if err != nil && !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	return nil
}

// namesIn returns the names in a folder, in no order, and none if the folder is not there.
func namesIn(root *os.Root, name string) ([]string, error) {
	folder, err := root.Open(name)
	if err != nil {
		return nil, unlessGone(err)
	}
	defer folder.Close()
	names, err := folder.Readdirnames(-1)
	return names, unlessGone(err)
}

// unlessGone overlooks that something is not there: its sender, or another node, got to it first.
func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
