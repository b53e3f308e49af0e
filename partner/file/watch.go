package file

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// temporary are the endings that programs give a file until it is whole.
var temporary = []string{"~", ".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".swp"}

// matches says whether a file of that name is this source's to take.
func (s *Source) matches(name string) bool {
	matched, _ := filepath.Match(s.Pattern, name)
	lower := strings.ToLower(name)
	return matched && name[0] != '.' && name[0] != '~' &&
		!slices.ContainsFunc(temporary, func(ending string) bool { return strings.HasSuffix(lower, ending) })
}

// sighting is a file that has not changed since it was first seen. Its own times are not trusted for that:
// they may be a copy's, or another machine's.
type sighting struct {
	fs.FileInfo
	since time.Time
	// due is when to try to take it.
	due time.Time
}

// settled looks at the folder, and returns the files that are due, oldest first.
func (r *reader) settled(root *os.Root) ([]*sighting, error) {
	began := time.Now()
	names, failed := namesIn(root, ".")
	seen := make(map[string]*sighting, len(r.seen))
	var due []*sighting
	for _, name := range names {
		if !r.matches(name) {
			continue
		}
		info, err := root.Lstat(name)
		if failed = cmp.Or(failed, unlessGone(err)); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if seen[name] = r.seen[name]; seen[name] == nil || !unchanged(seen[name].FileInfo, info) {
			seen[name] = &sighting{FileInfo: info}
		} else if !began.Before(seen[name].due) {
			due = append(due, seen[name])
		}
	}
	// Files that are found together are due together, or their order would be that of the listing.
	now := time.Now()
	for _, s := range seen {
		if s.since.IsZero() {
			s.since, s.due = now, now.Add(r.Settle)
		}
	}
	r.seen = seen
	slices.SortFunc(due, func(a, b *sighting) int {
		return cmp.Or(a.ModTime().Compare(b.ModTime()), strings.Compare(a.Name(), b.Name()))
	})
	return due, failed
}
