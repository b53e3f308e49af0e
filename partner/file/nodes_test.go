package file

import (
	"context"
	"log/slog"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// The nodes never rest, and each file comes as soon as the last has gone, so that every step of one meets every step of another.
func TestNodesThatRaceForOneNameTakeEachFileOnce(t *testing.T) {
	r := &rig{t: t, dir: t.TempDir(), keys: map[string]bool{}}
	ctx, stop := context.WithCancel(t.Context())
	var nodes sync.WaitGroup
	defer nodes.Wait()
	defer stop()
	var log strings.Builder
	logger := slog.New(slog.NewTextHandler(&log, nil))
	for range 4 {
		nodes.Go(func() {
			for ctx.Err() == nil {
				// A new reader has postponed nothing, and sweeps. Its first look only sees the file.
				node := &reader{Source: &Source{Folder: r.dir, Pattern: "*"}, sink: r, log: logger}
				for range 2 {
					if err := node.poll(t.Context()); err != nil {
						t.Error(err)
						stop()
					}
				}
			}
		})
	}
	var dropped []string
	for i := range 60 {
		dropped = append(dropped, strconv.Itoa(i))
		r.drop("a.tmp", dropped[i], 1)
		must(t, os.Rename(r.path("a.tmp"), r.path("a")))
		for _, err := os.Lstat(r.path("a")); err == nil && ctx.Err() == nil; _, err = os.Lstat(r.path("a")) {
			runtime.Gosched()
		}
	}
	stop()
	nodes.Wait()
	r.wantTaken(dropped...)
	r.wantDone(len(dropped))
	if log.Len() > 0 {
		t.Errorf("the nodes logged:\n%s", &log)
	}
}
