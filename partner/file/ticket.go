package file

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Where tickets are, inside a source's folder.
var (
	draftTickets = filepath.Join(".segno", "new")
	openTickets  = filepath.Join(".segno", "open")
	spentTickets = filepath.Join(".segno", "spent")
)

// A ticket makes a file count once while it stays in its place until the commit. It is a folder, whose random
// id goes into the message's key, and each step is one rename:
//
//	.segno/open/NAME/ID/       issued: whoever delivers NAME, after a crash or on another node, uses this id
//	.segno/open/NAME/ID/NAME   claimed: the file has been delivered, and is safe from being replaced
//	.segno/spent/ID/NAME       spent: the next file of that name gets another id, and this one is moved aside
type ticket struct{ name, id string }

func (t ticket) open() string    { return filepath.Join(openTickets, t.name, t.id) }
func (t ticket) claimed() string { return filepath.Join(t.open(), t.name) }
func (t ticket) spent() string   { return filepath.Join(spentTickets, t.id, t.name) }

// errClaimed means that a name's ticket is in use by an earlier file.
var errClaimed = errors.New("an earlier file of that name has not been moved aside yet")

// issue returns the open ticket of a name, which it makes if there is none. It is not yet synced.
func issue(root *os.Root, name string) (ticket, error) {
	t, found, err := findTicket(root, name)
	if err != nil {
		return t, err
	}
	if found {
		if _, err := root.Lstat(t.claimed()); !errors.Is(err, fs.ErrNotExist) {
			return t, cmp.Or(err, errClaimed)
		}
		// If another node has spent it since it was found, that is why it has no file.
		_, err := root.Lstat(t.open())
		return t, err
	}
	t.id = time.Now().UTC().Format("20060102T150405Z-") + rand.Text()[:13]
	draft := filepath.Join(draftTickets, t.id)
	if err := root.MkdirAll(filepath.Join(draft, t.id), 0o777); err != nil {
		return t, err
	}
	// No folder is renamed over one that has something in it, so of two nodes one wins.
	if err := root.Rename(draft, filepath.Dir(t.open())); err != nil {
		_ = root.RemoveAll(draft)
		if errors.Is(err, fs.ErrExist) {
			return t, errChanged
		}
		return t, err
	}
	return t, nil
}

func findTicket(root *os.Root, name string) (_ ticket, found bool, _ error) {
	folder := filepath.Join(openTickets, name)
	ids, err := namesIn(root, folder)
	for _, id := range ids {
		if !strings.HasPrefix(id, ".") { // file browsers leave hidden files about
			return ticket{name, id}, true, nil
		}
	}
	_ = root.Remove(folder)
	return ticket{name: name}, false, err
}

// claim takes the file out of its place. If it is no longer the one that was seen, it is put back to
// settle, and the error is errChanged.
func (t ticket) claim(root *os.Root, seen fs.FileInfo) error {
	if info, err := root.Lstat(t.name); err != nil || !unchanged(seen, info) {
		return cmp.Or(err, errChanged)
	}
	// Never by a link, which a crash could leave in both places.
	err := renameNew(root, t.name, t.claimed())
	if errors.Is(err, errors.ErrUnsupported) {
		err = moveIfFree(root, t.name, t.claimed())
	}
	if errors.Is(err, fs.ErrExist) {
		return errClaimed
	}
	if err != nil {
		return err
	}
	if info, err := root.Lstat(t.claimed()); err != nil || !unchanged(seen, info) {
		return cmp.Or(err, moveNew(root, t.claimed(), t.name), errChanged)
	}
	return nil
}

func (t ticket) spend(root *os.Root) error {
	if err := root.MkdirAll(spentTickets, 0o777); err != nil {
		return err
	}
	if err := root.Rename(t.open(), filepath.Dir(t.spent())); err != nil {
		return err
	}
	_ = root.Remove(filepath.Dir(t.open()))
	return nil
}

// abandoned is the age at which a ticket that has no file is dropped. Before that another node may be using it.
const abandoned = time.Hour

// unfinished returns, as spent, the tickets whose files were claimed and not moved aside. It looks only at
// the names that match, as the others are another source's.
func unfinished(root *os.Root, matches func(name string) bool) ([]ticket, error) {
	drafts, failed := namesIn(root, draftTickets)
	for _, id := range drafts {
		dropAbandoned(root, filepath.Join(draftTickets, id, id))
		dropAbandoned(root, filepath.Join(draftTickets, id))
	}
	names, err := namesIn(root, openTickets)
	failed = cmp.Or(failed, err)
	for _, name := range names {
		if matches(name) {
			failed = cmp.Or(failed, spendIfClaimed(root, name))
		}
	}
	ids, err := namesIn(root, spentTickets)
	failed = cmp.Or(failed, err)
	var tickets []ticket
	for _, id := range ids {
		_ = root.Remove(filepath.Join(spentTickets, id)) // if it is empty
		names, err := namesIn(root, filepath.Join(spentTickets, id))
		failed = cmp.Or(failed, err)
		for _, name := range names {
			if matches(name) {
				tickets = append(tickets, ticket{name, id})
			}
		}
	}
	return tickets, failed
}

func spendIfClaimed(root *os.Root, name string) error {
	t, found, err := findTicket(root, name)
	if !found {
		return err
	}
	if _, err := root.Lstat(t.claimed()); err == nil {
		if err := syncFolders(root, "."); err != nil {
			return err
		}
		return unlessGone(t.spend(root))
	}
	if _, err := root.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		dropAbandoned(root, t.open())
	}
	return nil
}

// dropAbandoned removes a folder if it is old and empty.
func dropAbandoned(root *os.Root, folder string) {
	if info, err := root.Lstat(folder); err == nil && info.IsDir() && time.Since(info.ModTime()) > abandoned {
		_ = root.Remove(folder)
	}
}
