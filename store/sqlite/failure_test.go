package sqlite_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/sqlite"
	"github.com/segno/segno/store/sqlite/sqlitetest"
)

func wantIntact(t *testing.T, s *sqlite.Store) {
	t.Helper()
	if verdict := s.Integrity(); verdict != "ok" {
		t.Fatal(verdict)
	}
}

func TestAFullDiskStopsOnlyWrites(t *testing.T) {
	var disk sqlitetest.Disk
	s := openWith(t, disk.Open, newPath(t))
	update(t, s, entry(1))
	disk.SetFull(true)
	for range 3 {
		if err := s.Update(t.Context(), entry(2)); err == nil || !strings.Contains(err.Error(), "disk is full") {
			t.Fatalf("the error is %v", err)
		}
		wantEntries(t, s, 1)
	}
	disk.SetFull(false)
	update(t, s, entry(2))
	wantEntries(t, s, 2)
}

func TestAnIgnoredFailureCommitsNothing(t *testing.T) {
	var disk sqlitetest.Disk
	s := openWith(t, disk.Open, newPath(t))
	err := s.Update(t.Context(), func(tx store.Tx) error {
		disk.FailWrite(1)
		// More than the cache holds, so that it is written before the commit.
		wantError(t, tx.PutInstance(store.Instance{ID: 9}, store.Change{State: make([]byte, 20<<20)}), sqlite3.IOERR)
		_ = entry(1)(tx)
		return nil
	})
	wantError(t, err, sqlite3.IOERR)
	wantEntries(t, s, 0)
	update(t, s, entry(1))
	wantEntries(t, s, 1)
}

func TestEachOperationFailsInTurn(t *testing.T) {
	for name, fail := range map[string]func(*sqlitetest.Disk, int){
		"read": (*sqlitetest.Disk).FailRead, "write": (*sqlitetest.Disk).FailWrite, "sync": (*sqlitetest.Disk).FailSync,
	} {
		t.Run(name, func(t *testing.T) {
			var disk sqlitetest.Disk
			path := newPath(t)
			must(t, open(t, path).Close())
			for n := int64(1); ; n++ {
				// A new connection has nothing in its cache, and so must read.
				s := openWith(t, disk.Open, path)
				fail(&disk, int(n))
				err := s.Update(t.Context(), entry(n))
				if fail(&disk, 0); err == nil {
					if n == 1 {
						t.Fatal("nothing failed")
					}
					return
				}
				wantError(t, err, sqlite3.IOERR)
				wantEntries(t, s, n-1)
				update(t, s, entry(n))
				wantEntries(t, s, n)
				wantIntact(t, s)
				must(t, s.Close())
			}
		})
	}
}

func TestAFailedReadIsNotTakenForAnAbsence(t *testing.T) {
	var disk sqlitetest.Disk
	s := openWith(t, disk.Open, newPath(t))
	update(t, s, entry(1))
	must(t, s.View(t.Context(), func(store.Reader) error { return nil }))
	disk.FailRead(1)
	wantError(t, s.View(t.Context(), func(r store.Reader) error { _, err := r.Instance(1); return err }), sqlite3.IOERR)
	wantEntries(t, s, 1)
}

// The power goes at each point of a store's life: creating, migrating, committing, folding the log in, and using it again.
func TestAPowerCutLosesNoCommit(t *testing.T) {
	const entries = 4
	for n, finished := 1, false; !finished; n++ {
		var disk sqlitetest.Disk
		path, committed := newPath(t), int64(0)
		disk.CutPower(n)
		for range 2 {
			if s, err := disk.Open(path); err == nil {
				for i := 0; i < entries/2 && s.Update(t.Context(), entry(committed+1)) == nil; i++ {
					committed++
				}
				_ = s.Close()
			}
		}
		finished = disk.Counts().Writes+disk.Counts().Syncs < n
		var luck *rand.Rand
		if n%3 > 0 {
			luck = rand.New(rand.NewPCG(1, uint64(n)))
		}
		must(t, disk.RestorePower(luck))
		s := openWith(t, disk.Open, path)
		got := holds(t, s)
		if got < committed || got > committed+1 || finished && got != entries {
			t.Fatalf("after a cut at operation %d the store has %d entries, and %d were committed", n, got, committed)
		}
		wantIntact(t, s)
		update(t, s, entry(got+1))
		must(t, s.Close())
	}
}

func TestAPowerCutAroundACheckpointLosesNoCommit(t *testing.T) {
	for seed := range uint64(6) {
		var disk sqlitetest.Disk
		luck, path := rand.New(rand.NewPCG(2, seed)), newPath(t)
		s := openWith(t, disk.Open, path)
		// This all but fills the log, so that it is folded in and begun again within a few entries.
		update(t, s, func(tx store.Tx) error { return tx.PutVersion(store.Version{Files: make([]byte, 7_800_000)}) })
		disk.CutPower(200 + int(seed)*450)
		committed := int64(0)
		for s.Update(t.Context(), entry(committed+1)) == nil {
			committed++
		}
		_ = s.Close()
		must(t, disk.RestorePower(luck))
		s = openWith(t, disk.Open, path)
		if got := holds(t, s); got < committed || got > committed+1 {
			t.Fatalf("seed %d: the store has %d entries, and %d were committed", seed, got, committed)
		}
		wantIntact(t, s)
	}
}

func TestTheDiskLosesWhatWasNotSynced(t *testing.T) {
	var disk sqlitetest.Disk
	path := newPath(t)
	s := openWith(t, disk.Open, path)
	update(t, s, entry(1))
	disk.FailSync(1)
	wantError(t, s.Update(t.Context(), entry(2)), sqlite3.IOERR)
	disk.CutPower(0)
	_ = s.Close()
	must(t, disk.RestorePower(nil))
	wantEntries(t, open(t, path), 1)
}

func TestALogLeftByACrashIsSyncedBeforeUse(t *testing.T) {
	var disk sqlitetest.Disk
	path := newPath(t)
	must(t, open(t, path).Close())
	runSQL(t, path, "PRAGMA synchronous = OFF; INSERT INTO latest VALUES (x'01', x'02')", true)
	disk.SetFull(true)
	s := openWith(t, disk.Open, path)
	disk.SetFull(false)
	if wantEntries(t, s, 0); disk.Counts().Syncs == 0 {
		t.Error("nothing was synced")
	}
}
