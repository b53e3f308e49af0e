package segno

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

const (
	// Work that another node is in the way of waits 1 ms, then 2, and so on, doubling so often.
	doublings = 7
	// patientTries is how often it does so before it waits for the lock, lest a busy node keep that for ever.
	patientTries = 5
	// longestRestraint bounds how long, after such waits have failed, no work waits for a lock that is known to be taken.
	longestRestraint = 2 * time.Second
	// lockedPause is when to look again for what was passed over because it was locked.
	lockedPause = 20 * time.Millisecond
	// tooNewPause is how long a node passes over a wake or an expiry that only other nodes can see to.
	tooNewPause = 5 * time.Second
	// mostWanted bounds what a setback remembers.
	mostWanted = 16
	// duePage is how many wakes or expiries are locked at once.
	duePage = 64
)

// setback is how some work has fared against other nodes.
type setback struct {
	tries int
	until time.Time
	// wanted is what it turned out to need. Next time that is tried for at the start, where to find it taken costs nothing.
	wanted []store.Need
	// left is true if it is for other nodes to do.
	left bool
}

func (s *setback) putOff(atLeast time.Duration) {
	pause := time.Millisecond << min(s.tries, doublings)
	s.tries, s.until = s.tries+1, time.Now().Add(atLeast+pause/2+rand.N(pause/2))
}

// postponed is a job, or the outcome of a call, that is out of the way until a time.
type postponed struct {
	until time.Time
	job   *job
	call  *outgoing
}

func (r *runner) postpone(p postponed) {
	r.cluster.postponed = append(r.cluster.postponed, p)
	time.AfterFunc(time.Until(p.until), func() { signal(r.inbox.signal) })
}

// resumePostponed takes up again what has waited long enough or, with all, everything.
func (r *runner) resumePostponed(all bool) {
	if r.cluster == nil {
		return
	}
	now := time.Now()
	r.cluster.postponed = slices.DeleteFunc(r.cluster.postponed, func(p postponed) bool {
		switch {
		case p.until.After(now) && !all:
			return false
		case p.job != nil:
			r.jobs = append(r.jobs, p.job)
		default:
			r.calls.putBack(p.call)
		}
		return true
	})
}

func (c *cluster) hasPostponed() bool { return c != nil && len(c.postponed) > 0 }

func (c *cluster) setbackOf(id int64) *setback {
	if c.setbacks[id] == nil {
		c.setbacks[id] = &setback{}
	}
	return c.setbacks[id]
}

func (c *cluster) forgetOldSetbacks() {
	maps.DeleteFunc(c.setbacks, func(_ int64, s *setback) bool { return time.Since(s.until) > time.Second })
}

// needs returns what a batch is known to need before it begins.
func (r *runner) needs(jobs []*job) []store.Need {
	needs := make([]store.Need, 0, len(jobs)+min(len(r.calls.due), batchSize))
	for _, j := range jobs {
		needs = append(append(needs, j.needs...), j.wanted...)
	}
	now := r.now()
	for i, answers := 0, 0; i < len(r.calls.due) && answers < batchSize; i++ {
		if o := r.calls.due[i]; !o.due.Time.After(now) {
			needs, answers = append(needs, r.needOf(o)), answers+1
		}
	}
	for _, s := range r.cluster.setbacks {
		if time.Until(s.until) <= 0 {
			needs = append(needs, s.wanted...)
		}
	}
	return needs
}

// needOf an answer has its instance's keys, as the step may well look for a message or end.
func (r *runner) needOf(o *outgoing) store.Need {
	need := store.Need{Instances: []int64{o.id.instance}}
	if a := r.cache.byID[o.id.instance]; a != nil {
		need.Keys = a.keys
	}
	return need
}

// hindered reports whether some work must be put off, and if so sees that its setback says until when.
func (b *batch) hindered(s *setback, needs ...store.Need) bool {
	now := time.Now()
	if now.Before(s.until) {
		return true
	}
	busy := slices.ContainsFunc(needs, b.shared.Busy) || slices.ContainsFunc(s.wanted, b.shared.Busy)
	if !busy || s.tries >= patientTries && now.After(b.cluster.insistAfter) {
		b.insisted = b.insisted || busy
		return false
	}
	s.putOff(0)
	return true
}

// takeUp reports whether a job is to run in this batch.
func (b *batch) takeUp(j *job) bool {
	if b.shared != nil {
		b.jobInHand, j.postponed = j, b.hindered(&j.setback, j.needs...)
	}
	return !j.postponed
}

// takeUpAnswer reports whether an outcome is to be stored by this batch, and postpones it if not.
func (b *batch) takeUpAnswer(o *outgoing) bool {
	if b.shared == nil {
		return true
	}
	id, need := o.id.instance, b.needOf(o)
	if b.jobInHand, b.idInHand = nil, id; b.cluster.setbacks[id] == nil && !b.shared.Busy(need) {
		return true
	}
	s := b.cluster.setbackOf(id)
	if b.hindered(s, need) {
		b.postpone(postponed{until: s.until, call: o})
		return false
	}
	b.then(func() { delete(b.cluster.setbacks, id) })
	return true
}

// runAgain undoes a batch, and puts some of its jobs back.
func (b *batch) runAgain(jobs []*job) {
	b.undo()
	for _, t := range b.touched {
		b.cache.drop(t.a)
	}
	for _, l := range b.refilled {
		l.spilled, l.again, l.searched = true, false, 0
	}
	b.jobs, b.cluster.undone = slices.Concat(jobs, b.jobs), true
}

// leaveToOthers undoes a batch whose work in hand this node cannot do. A job is refused, and anything else is put off.
func (b *batch) leaveToOthers(reason error, jobs []*job) {
	b.runAgain(slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j == b.jobInHand }))
	if b.jobInHand != nil {
		b.jobInHand.done <- fmt.Errorf("%w: %w", ErrStore, reason)
	} else {
		b.cluster.leave(b.idInHand)
	}
}

func (c *cluster) leave(id int64) {
	s := c.setbackOf(id)
	s.left, s.until = true, time.Now().Add(tooNewPause)
}

// setBack undoes a batch that met a conflict. The work that was in hand is put off, and the rest goes on without it.
func (b *batch) setBack(conflict *store.Conflict, jobs []*job, wasted time.Duration) {
	b.runAgain(jobs)
	if c := b.cluster; b.insisted {
		// A deadlock is over at once, and costs one short pause. A node that has stalled makes it grow.
		c.restraint = min(max(2*c.restraint, wasted), longestRestraint)
		c.insistAfter = time.Now().Add(c.restraint)
	}
	var s *setback
	switch {
	case b.jobInHand != nil:
		s = &b.jobInHand.setback
	case b.idInHand != 0:
		s = b.cluster.setbackOf(b.idInHand)
	default:
		return
	}
	if len(s.wanted) == 0 {
		// Most likely a deadlock, which is over now.
		wasted = 0
	}
	s.wanted = append(s.wanted[max(0, len(s.wanted)-mostWanted):], conflict.Wanted)
	s.putOff(min(wasted, longestRestraint))
}

// takeDue handles a page of the wakes or expiries that are due before any answer, and moves next to when there will be more.
func (b *batch) takeDue(next *interp.Moment, take func(store.Due) ([]int64, time.Time, error), handle func(id int64, now time.Time) error) error {
	now := b.now()
	due := store.Due{Until: earlier(interp.Moment{Time: now}, b.calls.nextDue()).Time, Limit: duePage}
	for id, s := range b.cluster.setbacks {
		if (s.left || len(s.wanted) > 0) && b.hindered(s) {
			due.Except = append(due.Except, id)
		}
	}
	if b.cluster.undone {
		// It may have been over an instance that the batch had just made. Each try would make that anew, with an id that no setback has.
		due.Except = slices.AppendSeq(due.Except, maps.Keys(b.touched))
	}
	b.jobInHand, b.idInHand = nil, 0
	ids, at, err := take(due)
	switch {
	case err != nil:
		return err
	case at.IsZero():
		*next = never
	case len(ids) < duePage && !b.cluster.undone && !at.After(due.Until):
		*next = interp.Moment{Time: now.Add(lockedPause)}
	default:
		*next = interp.Moment{Time: at}
	}
	// One page for each batch, so that the other nodes get the next. What was left out above is for the next batch too.
	defer func() { b.yielded = b.yielded || len(ids) == duePage || b.cluster.undone }()
	for i, id := range ids {
		if i > 0 && b.yielded {
			*next = interp.Moment{}
			break
		}
		b.idInHand = id
		if err := handle(id, now); err != nil {
			return err
		}
		if err := b.followUp(); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) wakeIfDue(id int64, now time.Time) error {
	a, err := b.load(id)
	if errors.Is(err, errTooNew) {
		b.cluster.leave(id)
		return nil
	}
	if err != nil || a.row.Wake.IsZero() || a.row.Wake.After(now) {
		return err
	}
	return b.step(a, interp.Tick{})
}

func (b *batch) expireIfDue(id int64, now time.Time) error {
	m, err := b.tx.Message(id)
	if err != nil || m.Fate != Held || m.Expires.IsZero() || m.Expires.After(now) {
		return err
	}
	return b.expire(m)
}
