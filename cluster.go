package segno

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// cluster is what a runner has in addition when other engines share its store.
type cluster struct {
	// These say that the next batch must look for nudges, for offers, or at the deployments.
	nudged, offered, deployed bool
	// polled says that it must look for requests that other nodes have answered.
	polled bool

	// setbacks has, by the id of an instance or a message, what has kept its answers, wakes or expiry waiting.
	setbacks  map[int64]*setback
	postponed []postponed
	// insistAfter is when work that keeps being postponed may next hold up a batch, and restraint the pause that led to that.
	insistAfter time.Time
	restraint   time.Duration
	// undone is true from a batch that is undone until one that is not.
	undone bool
}

// sharing is what a batch has in addition. The zero sharing is that of a store with one engine.
type sharing struct {
	shared store.SharedTx
	// touched has the instances that it has loaded or made, and unassigned those whose calls it has yet to see to.
	touched    map[int64]*touch
	unassigned []*touch
	// A conflict is put down to jobInHand or else, unless that is 0, to the instance or message idInHand.
	jobInHand *job
	idInHand  int64
	refilled  []*lane
	// insisted is true once it has taken up work whose needs another node has.
	insisted bool
}

// join makes the engine a node of a shared store, or the one engine of any other.
func (e *Engine) join() (err error) {
	shared, ok := e.config.Store.(store.Shared)
	if !ok {
		e.detach, err = e.config.Store.Attach()
		return err
	}
	if e.config.SequentialIDs {
		return errors.New("segno: Config.SequentialIDs cannot be used with a store that engines share")
	}
	e.polls, e.stagings = make(chan struct{}, 1), make(chan struct{}, 1)
	if e.node, err = shared.Join(e.hear); err != nil {
		return err
	}
	e.instances.node, e.messages.node, e.milestones.node = e.node, e.node, e.node
	e.detach = func() {
		if err := e.node.Leave(); err != nil {
			e.config.Logger.Warn("the node could not leave, so the others take its work only when its lease has run out", "error", err)
		}
	}
	return nil
}

func (e *Engine) hear(news store.News) {
	e.wakeWaiters(news)
	if news.Poll {
		signal(e.polls)
	}
	if news.Poll || news.Staged {
		signal(e.stagings)
	}
	if news.Poll || news.Nudged || news.Deployed || news.Offers != nil {
		e.inbox.post(func(p *post) { p.news = append(p.news, news) })
	}
}

func (e *Engine) wakeWaiters(news store.News) {
	e.endings.wake(news.Instances)
	e.replies.wake(news.Messages)
}

// whenever calls do after each signal, until the context ends.
func whenever(ctx context.Context, signals <-chan struct{}, do func(context.Context)) {
	for {
		select {
		case <-signals:
			do(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// pollForWaiters makes up for lost news, with one query for all who wait. If that fails, they wait for the next.
func (e *Engine) pollForWaiters(ctx context.Context) {
	if instances, messages := e.endings.ids(), e.replies.ids(); len(instances)+len(messages) > 0 {
		if news, err := e.node.Concluded(ctx, instances, string(Suspended), messages); err == nil {
			e.wakeWaiters(news)
		}
	}
}

func (r *runner) beginCluster() {
	r.cluster, r.calls.shared = &cluster{setbacks: map[int64]*setback{}}, true
	// Any call may have been made by another node. Whether one was is kept with its owner.
	r.calls.sureAfter = math.MaxInt
}

// takeNews notes where the next batch must look.
func (r *runner) takeNews(news store.News) {
	c := r.cluster
	c.nudged, c.deployed, c.offered = c.nudged || news.Nudged || news.Poll, c.deployed || news.Deployed || news.Poll, c.offered || news.Poll
	r.calls.spillTo(news.Offers)
	if news.Poll {
		// A node that would have seen to a wake or an expiry may be gone.
		r.nextWake, r.nextExpiry = interp.Moment{}, interp.Moment{}
		c.forgetOldSetbacks()
		c.polled = true
	}
}

// forgetAnsweredRepeats drops the repeats of requests that another node has answered, as OnReply is that node's.
func (r *runner) forgetAnsweredRepeats() {
	polled := r.cluster.polled
	if r.cluster.polled = false; !polled || len(r.repeats) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(r.ctx, storePause)
	defer cancel()
	// After a failure they are kept until the next poll.
	news, _ := r.node.Concluded(ctx, nil, "", slices.Collect(maps.Keys(r.repeats)))
	for _, id := range news.Messages {
		delete(r.repeats, id)
	}
}

func (c *cluster) hasNews() bool { return c != nil && (c.nudged || c.offered || c.deployed) }

// runShared is Store.Update with run, on a shared store.
func (b *batch) runShared(ctx context.Context, jobs []*job) error {
	b.forgetAnsweredRepeats()
	inStep, nudged := b.inStep, b.cluster.nudged
	began := time.Now()
	err := b.node.Update(ctx, b.needs(jobs), func(tx store.SharedTx) error {
		b.shared, b.touched = tx, map[int64]*touch{}
		return b.transact(waryTx{tx, b}, jobs)
	})
	for _, l := range b.calls.lanes {
		l.promised = 0
	}
	conflict, ok := errors.AsType[*store.Conflict](err)
	switch {
	case ok:
		b.inStep, b.cluster.nudged = inStep, nudged
		b.setBack(conflict, jobs, time.Since(began))
	case errors.Is(err, errTooNew) && (b.jobInHand != nil || b.idInHand != 0):
		b.inStep, b.cluster.nudged = inStep, nudged
		b.leaveToOthers(err, jobs)
	case errors.Is(err, store.ErrFenced):
		b.config.Logger.Warn("this node's lease ran out, so the others have taken its calls; it joins them again")
		b.calls.forget()
		b.cluster.postponed = slices.DeleteFunc(b.cluster.postponed, func(p postponed) bool { return p.call != nil })
		b.jobs, b.inStep = slices.Concat(jobs, b.jobs), false
	default:
		if b.cluster.undone = false; err == nil && b.insisted {
			b.cluster.restraint = 0
		}
		return err
	}
	return errUndone
}

// errUndone means that a batch did nothing, and that its jobs have been put back to run again.
var errUndone = errors.New("undone")

// catchUpWithNodes has the node look again at all that it owns, as a commit whose outcome is unknown may have given it more.
func (b *batch) catchUpWithNodes() {
	b.shared.NudgeSelf()
	b.cluster.nudged = true
	if b.catalog != nil {
		b.carry(b.catalog)
		b.shared.Lack(b.catalog.lacks)
	}
}

// finishShared sees to it that each call that is waited for has a node to make it, or is on offer.
func (b *batch) finishShared() error {
	b.jobInHand, b.idInHand = nil, 0
	for _, call := range b.answered {
		if call.inLane {
			call.lane.promised--
		}
	}
	for _, part := range []func() error{b.takeNudges, b.followUp, b.assignTouched, b.takeOffers} {
		if err := part(); err != nil {
			return err
		}
	}
	for _, t := range b.touched {
		if t.offered {
			b.shared.Tell(store.News{Offers: t.a.row.Calling})
		}
	}
	return nil
}

// tell has the other nodes, if there can be any, hear of something once it is committed.
func (b *batch) tell(news store.News) {
	if b.shared != nil {
		b.shared.Tell(news)
	}
}
