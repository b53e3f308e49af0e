package durability_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/store/sqlite"
)

var epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// rig is an engine on a SQLite file, with a clock that only the test moves. It is also the partner p.
type rig struct {
	*segno.Engine
	t      *testing.T
	file   string
	db     *sqlite.Store
	faulty *faultyStore
	config segno.Config
	// fails says which operations of the store fail, and script how p answers. By default it echoes at once.
	fails  func(string, int) bool
	script func(segno.Call) (takes time.Duration, fault error)

	mu    sync.Mutex
	now   time.Time
	calls []segno.Call
}

func newRig(t *testing.T, file string, processes ...*segno.Process) *rig {
	r := &rig{t: t, file: file, now: epoch, fails: never, script: func(segno.Call) (time.Duration, error) { return 0, nil }}
	r.config = segno.Config{Processes: processes, Partners: segno.Partners{"p": r}, Logger: quiet, Now: r.clock, SequentialIDs: true}
	t.Cleanup(r.close)
	return r
}

// run opens a rig on a new store, with processes that lack only their first line.
func run(t *testing.T, yamls ...string) *rig {
	r := newRig(t, storeFile(t))
	for _, yaml := range yamls {
		r.config.Processes = append(r.config.Processes, parse(t, "segno: 1\n"+yaml))
	}
	r.restart()
	return r
}

func (r *rig) close() {
	if r.Engine != nil {
		must(r.t, r.Close())
		r.Engine = nil
	}
	if r.db != nil {
		must(r.t, r.db.Close())
		r.db = nil
	}
}

func (r *rig) restart() {
	r.close()
	r.db = openStore(r.t, r.file)
	r.faulty = newFaultyStore(r.db, func(operation string, nth int) bool { return r.fails(operation, nth) })
	r.config.Store = r.faulty
	r.open()
}

func (r *rig) open() {
	var err error
	r.Engine, err = segno.New(r.config)
	must(r.t, err)
}

func (r *rig) clock() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.now
}

func (r *rig) pass(d time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.now = r.now.Add(d)
}

func (r *rig) settle() time.Time {
	next, err := r.Settle(r.t.Context())
	must(r.t, err)
	return next
}

// runOut moves the clock until nothing is due.
func (r *rig) runOut() {
	for next := r.settle(); !next.IsZero(); next = r.settle() {
		r.pass(next.Sub(r.clock()))
	}
}

func (r *rig) start(process string, input any) string {
	r.t.Helper()
	id, err := r.Start(r.t.Context(), process, input)
	must(r.t, err)
	return id
}

func (r *rig) send(process, operation string, message any, options ...segno.Option) segno.Receipt {
	r.t.Helper()
	receipt, err := r.Send(r.t.Context(), process, operation, message, options...)
	must(r.t, err)
	return receipt
}

// ending returns an instance's status and output.
func (r *rig) ending(id string) string {
	r.t.Helper()
	in, err := r.Instance(r.t.Context(), id)
	must(r.t, err)
	return string(in.Status) + " " + string(expr.JSON(in.Output.Raw()))
}

func (r *rig) Script(call segno.Call) (expr.Value, time.Duration, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, call)
	takes, fault := r.script(call)
	return call.Message, takes, fault
}

func (r *rig) Call(_ context.Context, call segno.Call) (expr.Value, error) {
	answer, _, err := r.Script(call)
	return answer, err
}

// called returns the calls of one process, in order, as their operation and message.
func (r *rig) called(process string) (calls []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, call := range r.calls {
		if call.Process == process {
			calls = append(calls, call.Operation+" "+expr.Text(call.Message))
		}
	}
	return calls
}
