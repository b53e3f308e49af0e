package interp_test

import (
	"bytes"
	"fmt"
	"math"
	"reflect"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
)

// twins are one instance kept in each way that an engine may keep it. They must not differ in anything.
type twins struct {
	*generate.Case
	// plain is never encoded. decoded is decoded from Encode after every step, and replayed from a base and all changes since.
	plain, decoded, replayed *interp.Instance
	replayedLog              []byte
	// cached stays in memory while its changes are stored, at times those of several steps together.
	cached    *interp.Instance
	cachedLog []byte
	// states has what was stored after each step.
	states [][]byte
}

// outcome is all that can be seen of a step.
type outcome struct {
	interp.Effects
	questions []interp.Question
	view      view
}

// view is all that can be seen of an instance.
type view struct {
	status         interp.Status
	suspension     string
	output         expr.Value
	fault          *expr.Fault
	variables      map[string]expr.Value
	wake           interp.Moment
	order          int
	calls          []interp.Call
	waits          []string
	tasks          []interp.Task
	calling        []string
	owes, undoable bool
}

func look(in *interp.Instance) view {
	v := view{
		status: in.Status(), suspension: in.Suspension(), output: in.Output(), fault: in.Fault(),
		variables: in.Variables(), order: in.Order(), calls: in.Calls(),
		tasks: in.Tasks(), calling: in.Calling(), owes: in.Owes(), undoable: in.Undoable(),
	}
	v.wake, _ = in.Wake()
	for _, wait := range in.Waits(math.MaxInt) {
		v.waits = append(v.waits, wait.String())
	}
	return v
}

func newTwins(c *generate.Case, create func() *interp.Instance) *twins {
	return &twins{Case: c, plain: create(), decoded: create(), replayed: create(), cached: create()}
}

// step has each twin take a step, and returns its effects.
func (t *twins) step(step func(*interp.Instance) outcome) interp.Effects {
	want := step(t.plain)
	for _, e := range want.History {
		_, isLog := t.Compiled.Activities[e.Activity].Kind.(*dsl.Log)
		if e.Kind != interp.EntryStarted && (e.Kind != interp.EntryCompleted || !isLog) {
			t.Notef("      %v", shownEntry{t.Compiled, e})
		}
	}
	for i, twin := range []*interp.Instance{t.decoded, t.replayed, t.cached} {
		if got := step(twin); !reflect.DeepEqual(got, want) {
			t.Failf("the %s twin's step came to\n%+v\nand not\n%+v", []string{"decoded", "replayed", "cached"}[i], got, want)
		}
	}

	state := t.encode(t.decoded)
	t.decoded = t.decode(state)
	t.replayedLog = t.store(t.replayed, t.replayedLog)
	t.replayed = t.decode(t.replayedLog)
	t.same("the replayed twin", t.replayed, state)
	if t.Chance(60) {
		t.cachedLog = t.store(t.cached, t.cachedLog)
		t.same("what the cached twin stored", t.decode(t.cachedLog), state)
		t.same("the cached twin", t.cached, state)
	}
	t.states = append(t.states, t.replayedLog)
	return want.Effects
}

func (t *twins) finish() { t.same("the plain twin", t.plain, t.encode(t.decoded)) }

// store appends an instance's changes to its log, or now and then starts that afresh.
func (t *twins) store(in *interp.Instance, log []byte) []byte {
	if log == nil || t.Chance(15) {
		return t.encode(in)
	}
	changes, err := in.EncodeChanges(math.MaxInt)
	t.Must(err)
	return append(log, changes...)
}

func (t *twins) encode(in *interp.Instance) []byte {
	state, err := in.Encode(math.MaxInt)
	t.Must(err)
	return state
}

func (t *twins) decode(state []byte) *interp.Instance {
	in, err := interp.Decode(t.Compiled, state)
	t.Must(err)
	return in
}

func (t *twins) same(what string, in *interp.Instance, want []byte) {
	if got := t.encode(in); !bytes.Equal(got, want) {
		t.Failf("%s encodes as\n%x\nand not\n%x", what, got, want)
	}
}

// shownEntry is an entry as the story of a failure shows it.
type shownEntry struct {
	process *dsl.Process
	interp.Entry
}

func (e shownEntry) String() string {
	a := e.process.Activities[e.Activity]
	text := fmt.Sprintf("%v %s (line %d) %s", e.Kind, a.Label, a.Pos.Line, e.Text)
	if e.Value != nil {
		text += expr.Text(e.Value)
	}
	if e.Fault != nil {
		text += e.Fault.Error()
	}
	return text
}
