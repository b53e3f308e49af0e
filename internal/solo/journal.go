package solo

import (
	"sync/atomic"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
)

// journal keeps what the result needs of the history, which the store would cut short. The engine's
// goroutine writes it, so only news and progressed may be used before the engine is closed.
type journal struct {
	// news is signalled when there are new entries.
	news chan struct{}
	// progress counts the entries of activities that are not repeating.
	progress  atomic.Int64
	repeating []bool

	stories map[string]*story
	replies []string
}

// story is what is kept of one instance.
type story struct {
	number int
	// origins has the activity that last raised each fault, not those that passed it on.
	origins map[faultID]*dsl.Activity
	// last is the activity that the latest entry is about, the process itself aside.
	last *dsl.Activity
}

type faultID struct{ name, message string }

func idOf(fault *segno.Fault) faultID { return faultID{fault.Name, fault.Message} }

func newJournal(p *segno.Process) *journal {
	return &journal{news: make(chan struct{}, 1), repeating: repeatingActivities(p), stories: map[string]*story{}}
}

func (j *journal) progressed() int { return int(j.progress.Load()) }

// record takes an entry, and returns the number of its instance.
func (j *journal) record(e segno.Entry) int {
	s := j.stories[e.Instance]
	if s == nil {
		s = &story{number: len(j.stories) + 1, origins: map[faultID]*dsl.Activity{}, last: e.Activity}
		j.stories[e.Instance] = s
	}
	_, isReply := e.Activity.Kind.(*dsl.Reply)
	switch {
	case e.Kind == interp.EntryReplied && isReply:
		j.replies = append(j.replies, replyOf(e))
	case e.Kind == interp.EntryFaulted && !passesOn(e.Activity, s.origins[idOf(e.Fault)]):
		s.origins[idOf(e.Fault)] = e.Activity
	}
	if e.Activity.Parent != nil && e.Kind != interp.EntryReplied {
		s.last = e.Activity
	}
	if !j.repeating[e.Activity.ID] {
		j.progress.Add(1)
	}
	return s.number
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
