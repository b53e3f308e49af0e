package solo

import (
	"cmp"
	"sync/atomic"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
)

// journal keeps what the result needs of the history, which the store would cut short. The engine's
// goroutine writes it, so only news, progressed and microflowsRun may be used before the engine is closed.
type journal struct {
	// news is signalled when there are new entries.
	news chan struct{}
	// progress counts the entries of activities that are not repeating.
	progress  atomic.Int64
	repeating map[*dsl.Activity]bool
	// microflows counts those that have begun and not ended. No store has them.
	microflows atomic.Int64
	running    map[string]bool

	own *segno.Process
	// processes has that of each activity.
	processes map[*dsl.Activity]*segno.Process
	// stories are those of the instances of the own process, and of all that they call.
	stories map[string]*story
	// counts has, by the name of a called process, how many stories it has. The uncalled ones are under "".
	counts  map[string]int
	replies []string
}

// story is what is kept of one instance.
type story struct {
	Who
	// origins has the activity that last raised each fault, not those that passed it on.
	origins map[faultID]*dsl.Activity
	// last is the activity that the latest entry is about, the process itself aside.
	last *dsl.Activity
	// dead has the entries of the sends that it gave up.
	dead []segno.Entry
}

// Who tells the instances of a run apart.
type Who struct {
	// Called is the name of its process, if another instance has called it.
	Called string
	// Number counts from 1 among those with the same Called.
	Number int
}

type faultID struct{ name, message string }

func idOf(fault *segno.Fault) faultID { return faultID{fault.Name, fault.Message} }

func newJournal(processes []*segno.Process) *journal {
	j := &journal{
		news: make(chan struct{}, 1), repeating: map[*dsl.Activity]bool{}, running: map[string]bool{},
		own: processes[0], processes: map[*dsl.Activity]*segno.Process{}, stories: map[string]*story{}, counts: map[string]int{},
	}
	for _, p := range processes {
		for id, repeats := range repeatingActivities(p) {
			j.processes[p.Activities[id]], j.repeating[p.Activities[id]] = p, repeats
		}
	}
	return j
}

func (j *journal) microflowsRun() bool { return j.microflows.Load() > 0 }

func (j *journal) begin(id, called string) {
	j.counts[called]++
	j.stories[id] = &story{Who: Who{called, j.counts[called]}, origins: map[faultID]*dsl.Activity{}}
}

func (j *journal) progressed() int { return int(j.progress.Load()) }

// record takes an entry, and returns the story of its instance, or nil if that is none of the run's business.
func (j *journal) record(e segno.Entry) *story {
	process := j.processes[e.Activity]
	if process != nil && process.Microflow {
		if j.running[e.Instance] = true; e.Kind == interp.EntryEnded {
			delete(j.running, e.Instance)
		}
		j.microflows.Store(int64(len(j.running)))
	}
	if j.stories[e.Instance] == nil && process == j.own {
		j.begin(e.Instance, "")
	}
	s := j.stories[e.Instance]
	if s == nil {
		return nil
	}
	s.last = cmp.Or(s.last, e.Activity)
	_, isReply := e.Activity.Kind.(*dsl.Reply)
	// A microflow gives its reply as it ends, unless a fault that was raised in it takes its place.
	isReply = isReply || process != nil && process.Microflow && (e.Fault == nil || s.origins[idOf(e.Fault)] == nil)
	switch {
	case e.Kind == interp.EntrySpawned:
		j.begin(e.Text, e.Activity.Kind.(*dsl.Call).Process)
	case e.Kind == interp.EntryDead:
		s.dead = append(s.dead, e)
	case e.Kind == interp.EntryReplied && isReply && s.Called == "":
		j.replies = append(j.replies, replyOf(e))
	case e.Kind == interp.EntryFaulted && !passesOn(e.Activity, s.origins[idOf(e.Fault)]):
		s.origins[idOf(e.Fault)] = e.Activity
	}
	if e.Activity.Parent != nil && e.Kind != interp.EntryReplied {
		s.last = e.Activity
	}
	// A send that fails is tried again for ever.
	if _, sends := e.Activity.Kind.(*dsl.Send); !j.repeating[e.Activity] && (!sends || e.Kind == interp.EntryAnswered && e.Fault == nil) {
		j.progress.Add(1)
	}
	return s
}

func (j *journal) announce() {
	select {
	case j.news <- struct{}{}:
	default:
	}
}

// passesOn reports whether an activity only hands on the fault that was raised at origin, which may be nil.
func passesOn(a, origin *dsl.Activity) bool {
	if _, rethrows := a.Kind.(*dsl.Rethrow); rethrows {
		return origin != nil
	}
	for origin != nil && origin != a {
		origin = origin.Parent
	}
	return origin != nil
}

// replyOf writes the value of a reply, or its fault as {fault, message, data}.
func replyOf(e segno.Entry) string {
	if e.Fault == nil {
		return e.Value.String()
	}
	return string(expr.JSON(map[string]any{"fault": e.Fault.Name, "message": e.Fault.Message, "data": e.Fault.Data}))
}
