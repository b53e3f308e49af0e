package interp_test

import (
	"reflect"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
)

// calls is the partner. It checks that no two calls share an idempotency key, unless they are one call
// that was left in doubt and is made again; and that such a call does keep its key.
type calls struct {
	*generate.Case
	// open has the calls that have not been answered, whether or not the instance still waits for them.
	open  []interp.Call
	byKey map[string]*logicalCall
	// timedOut has the keys of the calls that the instance last saw end in timeout or unavailable.
	timedOut map[identity]string
	// sent has the calls by the tokens of their outcomes.
	sent map[int]interp.Call
	// succeeded has the sites of the calls that succeeded in time for the instance to know, by their answers' tokens.
	succeeded map[int]*generate.Site
}

type identity struct{ operation, place string }

func identify(c interp.Call) identity { return identity{c.Operation, generate.Place(c.Message)} }

// logicalCall is all the attempts that have one key.
type logicalCall struct {
	last interp.Call
	// settled is true if the instance knows whether the last attempt took effect.
	settled bool
}

func newCalls(c *generate.Case) calls {
	return calls{Case: c, byKey: map[string]*logicalCall{}, timedOut: map[identity]string{}, sent: map[int]interp.Call{}, succeeded: map[int]*generate.Site{}}
}

func (p *calls) answer(in *interp.Instance, call interp.Call) interp.Answer {
	isCall := func(other interp.Call) bool { return other.Order == call.Order }
	// One that stays open is answered twice, as a call that is made again after a crash may be.
	if p.Chance(90) {
		p.open = slices.DeleteFunc(p.open, isCall)
	}
	answer := interp.Answer{Call: call.Order}
	answer.Value, answer.Fault = p.Answer(call.Message)
	token := tokenOf(answer.Value, answer.Fault)
	p.sent[token] = call
	if !slices.ContainsFunc(in.Calls(), isCall) {
		p.Reach("a late answer")
	} else if answer.Fault == nil {
		p.succeeded[token] = p.Process.Sites[call.Operation]
	}
	return answer
}

func invokes(calls []interp.Call) []interp.Call {
	return slices.DeleteFunc(slices.Clone(calls), func(c interp.Call) bool { return c.OneWay || c.Start != nil })
}

func tokenOf(value expr.Value, fault *expr.Fault) int {
	if fault != nil {
		value = fault.Data
	}
	return generate.Token(value)
}

func (p *calls) observe(in *interp.Instance, effects interp.Effects) {
	made := invokes(effects.Calls)
	for _, e := range effects.History {
		if !isKind[*dsl.Invoke](p.Compiled.Activities[e.Activity]) {
			continue
		}
		switch e.Kind {
		case interp.EntryCalled:
			p.made(made[0])
			made = made[1:]
		case interp.EntryAnswered:
			p.taken(p.sent[tokenOf(e.Value, e.Fault)], e.Fault)
		}
	}
	awaited := invokes(in.Calls())
	for _, call := range p.open {
		isCall := func(other interp.Call) bool { return other.Order == call.Order }
		dropped := slices.Contains(effects.Unwanted, call.Order) && !slices.ContainsFunc(awaited, isCall)
		if dropped && p.Process.Sites[call.Operation].Compensable && !in.Status().Ended() {
			p.Failf("the call %d can be compensated, and the instance no longer waits for its outcome", call.Order)
		}
	}
	for _, call := range awaited {
		if known := p.byKey[call.Key]; known == nil || !reflect.DeepEqual(known.last, call) {
			p.Failf("the instance waits for %+v, which it never ordered", call)
		}
	}
}

func (p *calls) made(call interp.Call) {
	p.open = append(p.open, call)
	earlier := p.byKey[call.Key]
	switch {
	case earlier != nil && identify(earlier.last) != identify(call):
		p.Failf("two calls share a key:\n%+v\n%+v", earlier.last, call)
	case call.Attempt > 1 && (earlier == nil || earlier.last.Attempt != call.Attempt-1):
		p.Failf("an attempt has not the key of the one before: %+v", call)
	case call.Attempt == 1 && earlier != nil && earlier.settled:
		p.Failf("a new call has the key of one whose outcome is known: %+v", call)
	}
	if key, inDoubt := p.timedOut[identify(call)]; inDoubt && key != call.Key {
		p.Failf("a call that was left in doubt with the key %s is made again with another: %+v", key, call)
	} else if inDoubt && call.Attempt == 1 {
		p.Reach("a key kept after doubt")
	}
	delete(p.timedOut, identify(call))
	p.byKey[call.Key] = &logicalCall{last: call}
}

func (p *calls) taken(call interp.Call, fault *expr.Fault) {
	known := p.byKey[call.Key]
	if known == nil || known.last.Order != call.Order {
		p.Failf("the instance took an answer to an earlier attempt: %+v", call)
	}
	if known.settled = fault == nil || fault.Name != expr.Timeout && fault.Name != expr.Unavailable; !known.settled {
		p.timedOut[identify(call)] = call.Key
	}
}
