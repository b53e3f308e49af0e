package segno

import (
	"cmp"
	"errors"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/heap"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// batch is one transaction, and what is to be done once it has been committed.
type batch struct {
	*runner
	tx store.Tx
	sharing
	// catalog hides the engine's, which it replaces at the commit.
	catalog *catalog
	// deployer made that catalog, if it is a new one.
	deployer *deployer
	steps    int
	// probed is true if it has written to see whether the store works.
	probed bool
	// committing is true once only the commit is left. If that fails, it may have happened all the same.
	committing bool

	afterCommit []func()
	answered    []*outgoing
	leftovers   heap.Heap[leftover]
	errands     []errand
	ticksLeft   int
	// arriving is the message in hand, which need not be decoded again.
	arriving struct {
		id   int64
		body expr.Value
	}
	// firstCall is when the batch first ordered a call, or never.
	firstCall interp.Moment
	// yielded is true once an instance has used up a step, which ends the batch so that others get their turn.
	yielded bool
}

func (b *batch) transact(tx store.Tx, jobs []*job) error {
	b.tx = tx
	err := b.run(jobs)
	b.committing = err == nil
	return err
}

func (b *batch) run(jobs []*job) error {
	if !b.inStep {
		if err := b.catchUpWithStore(); err != nil {
			return err
		}
	}
	if b.shared != nil {
		if err := b.followDeployments(); err != nil {
			return err
		}
	}
	for _, j := range jobs {
		if j.expired = j.ctx.Err(); j.expired != nil || !b.takeUp(j) {
			continue
		}
		if err := j.run(b); err != nil {
			return err
		}
		if err := b.followUp(); err != nil {
			return err
		}
	}
	if b.catalog == nil {
		return nil
	}
	if err := b.doDue(); err != nil {
		return err
	}
	if b.shared != nil {
		return b.finishShared()
	}
	// Last, so that the calls of this batch's steps are placed as new ones, and not found as old.
	if err := b.refillLane(); err != nil {
		return err
	}
	return b.reserveOrders(b.tx)
}

func (b *batch) doDue() error {
	for range batchSize {
		if did, err := b.doNextDue(); !did || err != nil {
			return err
		}
		if err := b.followUp(); err != nil || b.yielded {
			return err
		}
	}
	return nil
}

// catchUpWithStore reads where the ids have got to, and has every lane look for calls that were ordered but not made.
func (b *batch) catchUpWithStore() error {
	instance, message, err := b.tx.LastIDs()
	if err != nil {
		return err
	}
	b.instances.pass(instance)
	b.messages.pass(message)
	milestone, err := b.tx.LastMilestone()
	if err == nil {
		err = b.passAllotted()
	}
	if err != nil {
		return err
	}
	b.milestones.pass(milestone)
	b.calls.spillAll()
	b.then(b.endings.tellAll)
	b.then(b.replies.tellAll)
	b.inStep = true
	if b.shared != nil {
		b.catchUpWithNodes()
	} else {
		err = b.resumeOrders(b.tx)
		b.calls.sureAfter = b.order
	}
	if err != nil || b.doubtful == nil {
		return err
	}
	return b.doubtful.again().deploy(b)
}

// refillLane finds in the store the next calls for a lane that had no room for them.
func (b *batch) refillLane() error {
	l := b.calls.laneToRefill()
	if l == nil {
		return nil
	}
	b.calls.refills++
	rows, err := b.tx.Instances(store.InstanceQuery{Process: l.process, Calling: l.partner, After: l.searched, Limit: shortLine})
	if err != nil {
		return err
	}
	for _, row := range rows {
		a, err := b.load(row.ID)
		if err != nil {
			return err
		}
		l.searched = row.ID
		b.callAgain(a, l)
	}
	if len(rows) < shortLine {
		l.searchedAll()
	}
	// To load an instance that can be read again may have cancelled it.
	return b.followUp()
}

// callAgain makes the calls that an instance still waits for after the commit, those of one lane or of all, unless they are under way.
func (b *batch) callAgain(a *active, only *lane) {
	if b.shared != nil {
		b.touchOf(a).review = true
		return
	}
	b.then(func() {
		if a.instance != nil {
			b.calls.placeAgain(callerOf(&a.row), b.callsOf(a), only)
		}
	})
}

// callsOf returns the calls that an instance waits for.
func (b *batch) callsOf(a *active) []interp.Call {
	a.instance.Addresses = b.catalog.addresses(a.row.Version)
	return a.instance.Calls()
}

// doNextDue handles the earliest of the answers, wakes and expiries, if it is due, and reports whether it was.
func (b *batch) doNextDue() (bool, error) {
	next := b.nextDue()
	switch {
	case !b.isDue(next):
		return false, nil
	case b.calls.draining:
	case next == b.nextExpiry:
		return true, b.expireNext()
	case next == b.nextWake:
		return true, b.wakeNext()
	}
	call := b.calls.take(&b.calls.due)
	if !b.takeUpAnswer(call) {
		return true, nil
	}
	b.answered = append(b.answered, call)
	a, err := b.load(call.id.instance)
	if errors.Is(err, ErrNotFound) {
		// Its instance gave the call up, ended, and has been purged.
		return true, nil
	}
	if err != nil {
		return false, err
	}
	err = b.step(a, call.outcome)
	if _, answered := call.outcome.(interp.Answer); !answered || a.instance == nil && !Status(a.row.Status).Ended() {
		// The instance still waits for a call that has been made.
		b.calls.sureAfter = max(b.calls.sureAfter, call.id.order)
	}
	return true, err
}

// isDue is false of what is scheduled after a call that this batch has ordered: if that call is answered at once, it comes first.
func (b *batch) isDue(m interp.Moment) bool {
	return !m.Time.After(b.now()) && m.Compare(b.firstCall) < 0
}

// wakeNext ticks the instance whose wake is the next thing due. If none's is, it only learns when one's will be.
func (b *batch) wakeNext() error {
	if b.shared != nil {
		return b.takeDue(&b.nextWake, b.shared.TakeWakes, b.wakeIfDue)
	}
	row, err := b.tx.NextWake()
	if err != nil {
		return err
	}
	if b.nextWake = never; row.ID != 0 {
		b.nextWake = interp.Moment{Time: row.Wake, Order: row.WakeOrder}
	}
	if b.nextDue() != b.nextWake || !b.isDue(b.nextWake) {
		return nil
	}
	a, err := b.load(row.ID)
	if err != nil {
		return err
	}
	return b.step(a, interp.Tick{})
}

func (b *batch) then(do func()) { b.afterCommit = append(b.afterCommit, do) }

func (b *batch) committed() {
	b.doubtful = nil
	if (b.steps > 0 || b.probed) && b.failing.Swap(false) {
		b.config.Logger.Info("the store works again")
	}
	if old := b.Engine.catalog.Swap(b.catalog); old != b.catalog {
		old.giveWayTo(b.catalog)
		b.calls.openLanes(b.catalog)
	}
	for _, call := range b.answered {
		b.calls.close(call)
	}
	for _, do := range b.afterCommit {
		do()
	}
	// Lanes move up last, as an answer may have made the calls behind it unwanted.
	for _, call := range b.answered {
		b.calls.leaveLane(call)
	}
	b.cache.trim(b.config.Limits.CachedInstances)
}

// failed forgets all that the runner believed of the store, since the commit may or may not have happened.
func (b *batch) failed(err error) {
	if !b.failing.Swap(true) {
		b.config.Logger.Error("the store failed; its work will be tried again", "error", err)
	}
	b.undo()
	if b.committing {
		b.doubtful = cmp.Or(b.deployer, b.doubtful)
		// Its steps may have given up calls that are in line. The store knows which are still wanted.
		b.calls.emptyLines()
	}
	b.cache, b.inStep = cache{}, false
}

// undo takes back what a batch that was not committed has done to the runner, but for its cache.
func (b *batch) undo() {
	b.catalog.giveWayTo(b.Engine.catalog.Load())
	for _, call := range b.answered {
		b.calls.putBack(call)
	}
	b.nextWake, b.nextExpiry = interp.Moment{}, interp.Moment{}
}
