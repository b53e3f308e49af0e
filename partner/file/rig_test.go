package file

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

// rig is a folder, and a sink that takes each key once. Its clock is that of a synctest bubble.
type rig struct {
	partner.Sink
	t   *testing.T
	dir string

	mu    sync.Mutex
	keys  map[string]bool
	taken []string
	// before and after, if set, run around each commit, and may fail the delivery.
	before, after func() error
}

func inRig(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) { test(&rig{t: t, dir: t.TempDir(), keys: map[string]bool{}}) })
}

func (r *rig) MessageLimit() int { return 200 }

func (r *rig) Deliver(_ context.Context, d partner.Delivery) (partner.Receipt, error) {
	return partner.Receipt{}, r.commit(d)
}

func (r *rig) commit(d partner.Delivery) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if d.Body == "unwanted" {
		return expr.Faultf("noInstance", "nobody waits for it")
	}
	if r.before != nil {
		if err := r.before(); err != nil {
			return err
		}
	}
	if !r.keys[d.Key] {
		r.keys[d.Key], r.taken = true, append(r.taken, string(expr.JSON(d.Body)))
	}
	if r.after != nil {
		return r.after()
	}
	return nil
}

// start runs a source until the function that it returns is called.
func (r *rig) start(pattern string) (stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		(&Source{Folder: r.dir, Pattern: pattern, Settle: time.Second}).Run(ctx, r, slog.New(slog.NewTextHandler(r.t.Output(), nil)))
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (r *rig) runFor(d time.Duration) {
	defer r.start("*")()
	pass(d)
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

// drop writes a file that was modified so many seconds into the epoch.
func (r *rig) drop(name, content string, modified int) {
	at := time.Unix(int64(modified), 0)
	must(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o700))
	must(r.t, os.WriteFile(r.path(name), []byte(content), 0o600))
	must(r.t, os.Chtimes(r.path(name), at, at))
}

func (r *rig) wantTaken(want ...string) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(r.taken, want) {
		r.t.Errorf("the sink took %q, want %q", r.taken, want)
	}
}

// wantDone checks that so many files are in done, and none anywhere else.
func (r *rig) wantDone(count int) {
	r.t.Helper()
	done, _ := os.ReadDir(r.path(doneFolder))
	if all := treeOf(r.t, r.dir); len(done) != count || len(all) != count {
		r.t.Errorf("want %d files, all done, but the folder has %q", count, all)
	}
}
