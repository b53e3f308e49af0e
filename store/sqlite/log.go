package sqlite

import (
	"time"

	"github.com/ncruces/go-sqlite3"
)

const (
	// The write-ahead log is copied into the file at checkpointPages, and waits for readers to leave it at crowdedPages.
	checkpointPages = 2000
	crowdedPages    = 2 * checkpointPages
	readersPatience = 100 * time.Millisecond
)

// log keeps the write-ahead log short. SQLite's own checkpoints would let it grow for as long as reads overlap.
type log struct {
	pages int
	// waitedAt is its length when readers were last waited for.
	waitedAt int
}

func (l *log) watch(db *sqlite3.Conn) {
	db.WALHook(func(_ *sqlite3.Conn, _ string, pages int) error {
		if l.pages = pages; pages < l.waitedAt {
			l.waitedAt = 0
		}
		return nil
	})
}

// trim follows a commit. A checkpoint that fails loses nothing, and the next commit tries again.
func (l *log) trim(db *sqlite3.Conn) {
	switch {
	case l.pages >= max(crowdedPages, 2*l.waitedAt):
		// Doubling keeps a long read, such as a backup, from delaying every commit.
		l.waitedAt = l.pages
		_ = db.BusyTimeout(readersPatience)
		_, _, _ = db.WALCheckpoint("main", sqlite3.CHECKPOINT_RESTART)
		_ = db.BusyTimeout(lockPatience)
	case l.pages >= checkpointPages:
		_, _, _ = db.WALCheckpoint("main", sqlite3.CHECKPOINT_PASSIVE)
	}
	l.pages = 0
}
