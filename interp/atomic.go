package interp

import (
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/scopes"
)

// The body of an atomic scope never waits, but it may yield or pause. So what it has done so far is part of the state,
// as a list of deeds. Its frames are the top of the stack, and until they are gone the instance takes nothing else up.

// transaction is an atomic scope whose body is running.
type transaction struct {
	// scope is the id of the atomic scope, and start the number of deeds that were done before it began.
	scope, start int
}

// deed is something to be taken back if a transaction aborts, or carried out once all have committed.
type deed struct {
	kind deedKind
	// scope has the variable or the set at slot, or had the request that is the message.
	scope   *scopes.Scope
	slot    int
	message int64
	// value is what a variable held, if it was set; a key; or the with of a reply or a milestone.
	value    expr.Value
	set      bool
	activity *dsl.Activity
	call     *call
	// previous is the number of the deed before this one about the same subject, or 0.
	previous int
}

// deedKind says what a deed is. The numbers are stored.
type deedKind uint8

const (
	// performed: the effect of a send, a reply, a milestone or a detached call.
	performed deedKind = iota
	overwrote
	initiated
)

// subject is a variable or a set.
type subject struct {
	kind  deedKind
	scope *scopes.Scope
	slot  int
}

func (d *deed) subject() subject { return subject{d.kind, d.scope, d.slot} }

func (in *Instance) transacting() bool { return len(in.transactions) > 0 }

// transacts reports whether the frame is the innermost atomic scope whose body is running.
func (in *Instance) transacts(f *frame) bool {
	return in.transacting() && f.own != nil && f.own.ID == in.transactions[len(in.transactions)-1].scope
}

func (in *Instance) beginTransaction(f *frame) {
	in.transactions = append(in.transactions, transaction{f.own.ID, len(in.deeds)})
	in.scopes.Watch(in.noteOverwrite)
}

func (in *Instance) noteOverwrite(scope *scopes.Scope, slot int) {
	t := in.transactions[len(in.transactions)-1]
	if scope.ID <= t.scope && in.lastDeed[subject{overwrote, scope, slot}] <= t.start {
		value, set := scope.Get(slot)
		in.addDeed(deed{kind: overwrote, scope: scope, slot: slot, value: value, set: set})
	}
}

func (in *Instance) addDeed(d deed) {
	if d.scope != nil {
		d.scope.Keep()
	}
	if d.kind != performed {
		if in.lastDeed == nil {
			in.lastDeed = map[subject]int{}
		}
		d.previous = in.lastDeed[d.subject()]
		in.lastDeed[d.subject()] = len(in.deeds) + 1
	}
	in.deeds = append(in.deeds, d)
}

// dropDeeds forgets all but the first so many.
func (in *Instance) dropDeeds(kept int) {
	for _, d := range slices.Backward(in.deeds[kept:]) {
		if d.previous > 0 {
			in.lastDeed[d.subject()] = d.previous
		} else {
			delete(in.lastDeed, d.subject())
		}
		if d.scope != nil {
			d.scope.Release()
		}
	}
	in.deeds = slices.Delete(in.deeds, kept, len(in.deeds))
	in.changes.keptDeeds = min(in.changes.keptDeeds, kept)
}

// keyIn returns the key of a set, as the work that is running sees it.
func (in *Instance) keyIn(scope *scopes.Scope, set *dsl.CorrelationSet) correlation.Key {
	declaring := scope.Declaring(set)
	if n := in.lastDeed[subject{initiated, declaring, set.Index}]; n > 0 {
		return correlation.Key(in.deeds[n-1].value.(string))
	}
	return correlation.Key(declaring.Key(set).Key)
}

// perform carries out an effect, now or when the transactions have committed.
func (s *Step) perform(d deed) {
	if s.in.transacting() {
		s.in.addDeed(d)
		return
	}
	switch kind := d.activity.Kind.(type) {
	case *dsl.Send:
		o := &outgoing{call: *d.call, activity: d.activity}
		s.record(d.activity, Entry{Kind: EntrySent, Text: o.name(), Value: o.request})
		s.enqueue(o)
	case *dsl.Reply:
		s.reply(d.activity, replyOf(kind, d.message, d.value))
	case *dsl.Milestone:
		s.Milestones = append(s.Milestones, Milestone{kind.Name, d.value})
		s.record(d.activity, Entry{Kind: EntryMilestone, Text: kind.Name, Value: d.value})
	case *dsl.Call:
		s.Starts = append(s.Starts, s.in.startOf(kind, d.call))
		s.record(d.activity, Entry{Kind: EntrySpawned, Text: d.call.callee, Value: d.call.request})
	}
}

// commit ends the transaction of an atomic scope whose body has completed. If it fails, it has changed nothing.
func (s *Step) commit(f *frame) error {
	in := s.in
	if len(in.transactions) > 1 {
		s.endTransaction()
		return nil
	}
	// The sets of the atomic scope, and of those in it, have ended before anybody could see their keys.
	outlives := func(d deed) bool { return d.scope.ID < f.own.ID }
	var keys []correlation.Key
	for _, d := range in.deeds {
		if d.kind == initiated && outlives(d) {
			keys = append(keys, correlation.Key(d.value.(string)))
		}
	}
	if err := s.mayClaim(keys); err != nil {
		return err
	}
	s.endTransaction()
	for _, d := range in.deeds {
		switch {
		case d.kind == performed:
			s.perform(d)
		case d.kind == initiated && outlives(d):
			s.holdKey(d.scope, d.scope.Def.Sets[d.slot], correlation.Key(d.value.(string)))
		case d.kind == initiated:
			d.scope.PutKey(d.scope.Def.Sets[d.slot], scopes.SetKey{Key: d.value.(string)})
		}
	}
	if len(keys) > 0 {
		in.refileOpenListeners()
	}
	in.dropDeeds(0)
	return nil
}

// abort takes back all that the body of an atomic scope has done. There is then nothing for a handler in it to undo.
func (s *Step) abort(f *frame) {
	in := s.in
	for f.first != nil {
		s.discard(f.first)
	}
	start := in.transactions[len(in.transactions)-1].start
	in.scopes.Watch(nil)
	for _, d := range slices.Backward(in.deeds[start:]) {
		if d.kind == overwrote {
			d.scope.Restore(d.slot, d.value, d.set)
		} else if d.kind == performed && d.scope != nil {
			reply := d.activity.Kind.(*dsl.Reply)
			d.scope.ReopenRequest(scopes.Request{Operation: reply.Operation.Name, Exchange: reply.Exchange, Message: d.message})
		}
	}
	in.scopes.Watch(in.noteOverwrite)
	in.dropDeeds(start)
	s.endTransaction()
	f.own.Forget()
	s.record(f.activity, Entry{Kind: EntryRolledBack})
}

func (s *Step) endTransaction() {
	in := s.in
	if in.transactions = in.transactions[:len(in.transactions)-1]; in.transacting() {
		return
	}
	in.scopes.Watch(nil)
	if s.heldUp {
		// The event has had to wait. Without a yield here, a loop of atomic scopes could keep it waiting for ever.
		s.budget = 0
	}
}

// rewind takes the outermost atomic scope that is running back to before it began, so that other work may come first.
func (s *Step) rewind() {
	var outermost *frame
	s.in.root.walk(func(f *frame) bool {
		outermost = f
		return f.own == nil || f.own.ID != s.in.transactions[0].scope
	})
	for outermost.first != nil {
		s.discard(outermost.first)
	}
	s.abort(outermost)
	s.closeScope(outermost, nil)
	s.resetLinks(outermost)
	outermost.phase = begun
	outermost.round--
	s.in.touch(outermost)
	s.schedule(outermost)
}

// hideDeeds takes what transactions have written out of the values of the process's own variables.
func (in *Instance) hideDeeds(values map[string]expr.Value) {
	for _, d := range slices.Backward(in.deeds) {
		if d.kind != overwrote || d.scope.Parent != nil {
			continue
		}
		if name := d.scope.Def.Variables[d.slot].Name; d.set {
			values[name] = d.value
		} else {
			delete(values, name)
		}
	}
}
