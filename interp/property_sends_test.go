package interp_test

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
)

// sends is the partners of the outbox. It checks that no send is lost, doubled or overtaken, and that
// what an atomic scope does is seen whole or not at all.
type sends struct {
	*generate.Case
	// owed has the messages that each partner is still to get, in order.
	owed map[string][]expr.Value
	// last has the latest attempt to each partner, until its send is delivered or dead, and flying those not yet answered.
	last, flying map[string]interp.Call
	// notBefore has the time of each partner's next attempt.
	notBefore map[string]time.Time
	dead      map[string]interp.Call
	keys      map[string]bool
	// tally counts the tallies that were sent, and milestones those that were recorded.
	tally, milestones int
	// atomic is the outermost atomic scope whose body is running.
	atomic *dsl.Activity
}

func newSends(c *generate.Case) sends {
	return sends{
		Case: c, owed: map[string][]expr.Value{}, last: map[string]interp.Call{}, flying: map[string]interp.Call{},
		notBefore: map[string]time.Time{}, dead: map[string]interp.Call{}, keys: map[string]bool{},
	}
}

// event returns the answer to an attempt, or else a Resend, or nil.
func (p *sends) event(in *interp.Instance, now time.Time) interp.Event {
	if len(p.flying) == 0 {
		return p.resend()
	}
	call := p.flying[pick(p.Case, p.flying)]
	delete(p.flying, call.Partner)
	_, fault := p.Answer(call.Message)
	if fault != nil && (fault.Name == expr.Timeout || fault.Name == expr.Unavailable) {
		p.Reach("a send retried")
		p.notBefore[call.Partner] = now.Add(time.Second << min(call.Attempt-1, 8))
		return interp.Answer{Call: call.Order, Fault: fault}
	}
	if fault != nil {
		p.dead[call.Key] = call
	} else if status := in.Status(); status.Ended() {
		p.Reach("a send delivered after the end")
	} else {
		p.Reach("a send delivered while " + string(status))
	}
	delete(p.last, call.Partner)
	p.owed[call.Partner] = p.owed[call.Partner][1:]
	return interp.Answer{Call: call.Order, Fault: fault}
}

func (p *sends) resend() interp.Event {
	if len(p.dead) == 0 {
		return nil
	}
	p.Reach("a dead send resent")
	call := p.dead[pick(p.Case, p.dead)]
	delete(p.dead, call.Key)
	p.keys[call.Key] = false
	p.owed[call.Partner] = append(p.owed[call.Partner], call.Message)
	return interp.Resend{Key: call.Key}
}

// pick returns one of a map's keys.
func pick[V any](c *generate.Case, m map[string]V) string {
	return slices.Sorted(maps.Keys(m))[c.IntN(len(m))]
}

func (p *sends) observe(in *interp.Instance, effects interp.Effects, now time.Time) {
	for i, e := range effects.History {
		a := p.Compiled.Activities[e.Activity]
		send, isSend := a.Kind.(*dsl.Send)
		switch p.checkAlone(e.Kind, a); {
		case e.Kind == interp.EntrySent:
			p.owed[send.Partner] = append(p.owed[send.Partner], e.Value)
			p.count(e.Value.(map[string]any))
		case e.Kind == interp.EntryRolledBack:
			p.Reach("an atomic scope aborted")
		case e.Kind == interp.EntryCompleted && isSend && !inAtomic(a):
			if !slices.ContainsFunc(effects.History[max(i-2, 0):i], func(e interp.Entry) bool {
				return e.Kind == interp.EntrySent || e.Kind == interp.EntrySkipped
			}) {
				p.Failf("the send on line %d completed, and sent nothing", a.Pos.Line)
			}
		}
	}
	for _, call := range effects.Calls {
		if call.OneWay {
			p.attempted(call, now)
		}
	}
	for _, m := range effects.Milestones {
		if p.milestones++; m.Data != p.milestones {
			p.Failf("the milestone %v is recorded in place of %d", m.Data, p.milestones)
		}
	}
	if tally, has := in.Variables()[generate.Tally]; has && (tally != p.tally || tally != p.milestones) {
		p.Failf("the tally is %v, though %d were sent and %d recorded", tally, p.tally, p.milestones)
	}
	owes := len(p.dead) > 0
	for partner, owed := range p.owed {
		if _, begun := p.last[partner]; len(owed) > 0 && !begun {
			p.Failf("nothing is done about the send of %v", owed[0])
		}
		owes = owes || len(owed) > 0
	}
	for _, dead := range effects.Dead {
		if !reflect.DeepEqual(dead.Call, p.dead[dead.Key]) || !in.HasDead(dead.Key) {
			p.Failf("%+v is given up for no reason", dead)
		}
	}
	if in.Owes() != owes {
		p.Failf("Owes is %v, with %v to deliver and %v dead", in.Owes(), p.owed, p.dead)
	}
}

// checkAlone holds that no other activity starts or completes while the body of an atomic scope runs.
func (p *sends) checkAlone(kind interp.EntryKind, a *dsl.Activity) {
	switch {
	case a == p.atomic:
		p.atomic = nil
	case kind != interp.EntryStarted && kind != interp.EntryCompleted:
	case p.atomic != nil && !isInside(a, p.atomic):
		p.Failf("%s runs in the middle of the atomic scope on line %d", a.Label, p.atomic.Pos.Line)
	case p.atomic == nil:
		// A compensation handler may run long after the scope around it.
		for ; a.Parent != nil && (!isScope(a) || a.Kind.(*dsl.Scope).Role != dsl.CompensationScope); a = a.Parent {
			if isAtomicBody(a) {
				p.atomic = a.Parent
			}
		}
	}
}

func isAtomicBody(a *dsl.Activity) bool {
	def, ok := a.Parent.Kind.(*dsl.Scope)
	return ok && def.Atomic && def.Body == a
}

func inAtomic(a *dsl.Activity) bool {
	return a.Parent != nil && (isAtomicBody(a) || inAtomic(a.Parent))
}

func (p *sends) count(message map[string]any) {
	if tally, ok := message[generate.Tally]; ok {
		p.Reach("an atomic scope committed")
		if p.tally++; tally != p.tally {
			p.Failf("the tally %v is sent in place of %d", tally, p.tally)
		}
	}
	if seen, ok := message["seen"]; ok && seen != p.tally {
		p.Failf("a send has seen the tally %v, while %d is committed", seen, p.tally)
	}
}

func (p *sends) attempted(call interp.Call, now time.Time) {
	owed := p.owed[call.Partner]
	last, again := p.last[call.Partner]
	_, flying := p.flying[call.Partner]
	switch {
	case flying || len(owed) == 0 || !reflect.DeepEqual(owed[0], call.Message):
		p.Failf("%+v is sent out of turn: %v are owed", call, owed)
	case again && (call.Key != last.Key || call.Attempt != last.Attempt+1 || now.Before(p.notBefore[call.Partner])):
		p.Failf("%+v is not the attempt after %+v, or is early", call, last)
	case !again && p.keys[call.Key]:
		p.Failf("%+v has the key of another send", call)
	}
	p.last[call.Partner], p.flying[call.Partner], p.keys[call.Key] = call, call, true
}

func (p *sends) finish() {
	for key, used := range p.keys {
		if !used {
			p.Failf("the send %s was not resent under its own key", key)
		}
	}
}
