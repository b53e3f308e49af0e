package segno_test

import (
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/segno/segno"
	"github.com/segno/segno/store/memory"
	"github.com/segno/segno/store/sqlite"
)

// files has processes and decision tables by their names, each without its first two lines. A table is one with rules.
type files map[string]string

// load loads some of them, with all that they use.
func (f files) load(t testing.TB, names ...string) (processes []*segno.Process) {
	t.Helper()
	folder := fstest.MapFS{}
	for name, yaml := range f {
		kind := "process"
		if strings.Contains(yaml, "rules:") {
			kind = "decision"
		}
		folder[name+".yaml"] = &fstest.MapFile{Data: []byte("segno: 1\n" + kind + ": " + name + "\n" + yaml)}
	}
	for _, name := range names {
		process, err := segno.LoadFS(folder, name+".yaml")
		if err != nil {
			t.Fatal(err)
		}
		processes = append(processes, process)
	}
	return processes
}

// opener makes a rig with some processes.
type opener func(config segno.Config, processes ...*segno.Process) *rig

// onEachStore runs a test on the virtual clock, once in memory and once on SQLite.
func onEachStore(t *testing.T, test func(t *testing.T, open opener)) {
	for _, name := range []string{"memory", "sqlite"} {
		virtually(t, name, func(t *testing.T) {
			test(t, func(config segno.Config, processes ...*segno.Process) *rig {
				t.Helper()
				config.Processes, config.Logger, config.SequentialIDs, config.Store = processes, slog.New(slog.DiscardHandler), true, memory.New()
				if name == "sqlite" {
					db, err := sqlite.Open(filepath.Join(t.TempDir(), "segno.db"))
					if err != nil {
						t.Fatal(err)
					}
					t.Cleanup(func() { db.Close() })
					config.Store = db
				}
				r := &rig{t: t, config: config}
				r.restart()
				t.Cleanup(r.close)
				return r
			})
		})
	}
}

func (r *rig) reload(processes ...*segno.Process) {
	r.t.Helper()
	r.config.Processes = processes
	r.must(r.Reload(r.t.Context(), processes, r.config.Bindings))
}

// statuses returns those of all stored instances, in the order of their starts.
func (r *rig) statuses() (statuses []segno.Status) {
	r.t.Helper()
	synctest.Wait()
	list, err := r.List(r.t.Context(), segno.Filter{})
	r.must(err)
	for _, s := range list {
		statuses = append(statuses, s.Status)
	}
	return statuses
}

func (r *rig) wantStatuses(want ...segno.Status) {
	r.t.Helper()
	wantEqual(r.t, "the statuses", r.statuses(), want)
}

func (r *rig) dead() []segno.Message {
	r.t.Helper()
	messages, err := r.Messages(r.t.Context(), segno.MessageFilter{Fate: segno.Dead})
	r.must(err)
	return messages
}

// faulting returns a spy whose calls get the fault, if any, that a function names.
func faulting(faultOf func(call segno.Call) string) *spy {
	return &spy{answer: func(_ context.Context, call segno.Call, _ int) (any, error) {
		if name := faultOf(call); name != "" {
			return nil, &segno.Fault{Name: name}
		}
		return segno.Value{}, nil
	}}
}

func (s *spy) wantOperations(t testing.TB, want ...string) {
	t.Helper()
	synctest.Wait()
	wantEqual(t, "the calls", s.operations(), want)
}
