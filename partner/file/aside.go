package file

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	doneFolder   = "done"
	failedFolder = "failed"
	reasonSuffix = ".error.txt"
)

// moveAside moves the file of a spent ticket to done, or to failed if it was refused, and returns where.
// If its name is taken there, the ticket's id goes into it.
func (t ticket) moveAside(root *os.Root, refusal error) (to string, err error) {
	folder, room := doneFolder, longestName
	if refusal != nil {
		folder, room = failedFolder, longestName-len(reasonSuffix)
	}
	if err := root.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	to, err = filepath.Join(folder, t.name), fs.ErrExist
	if len(t.name) <= room {
		err = t.moveTo(root, to, refusal)
	}
	if errors.Is(err, fs.ErrExist) {
		to = filepath.Join(folder, t.uniqueName(room))
		if refusal != nil {
			_ = root.Remove(to + reasonSuffix) // its own, from before a crash
		}
		err = t.moveTo(root, to, refusal)
	}
	_ = root.Remove(filepath.Dir(t.spent()))
	return to, err
}

// moveTo writes the reason first, so that no failed file is ever without one.
func (t ticket) moveTo(root *os.Root, to string, refusal error) error {
	info, err := root.Lstat(t.spent())
	if err != nil {
		return err
	}
	there, err := root.Lstat(to)
	switch {
	case err == nil && os.SameFile(info, there): // a move by link was cut short
		return root.Remove(t.spent())
	case !errors.Is(err, fs.ErrNotExist):
		return cmp.Or(err, fs.ErrExist)
	case refusal != nil:
		if err := write(root, to+reasonSuffix, []byte(refusal.Error()+"\n"), t.id); err != nil {
			return err
		}
	}
	return moveNew(root, t.spent(), to)
}

func (t ticket) uniqueName(room int) string {
	extension := filepath.Ext(t.name)
	if len(extension) > room/2 {
		extension = ""
	}
	stem, end := strings.TrimSuffix(t.name, extension), "."+t.id+extension
	if most := room - len(end); len(stem) > most {
		stem = strings.ToValidUTF8(stem[:max(most, 0)], "")
	}
	return stem + end
}
