package explore

import (
	"slices"

	"github.com/segno/segno/dsl"
)

// A call may be held up for any time before its timeout begins: it waits its turn, or the engine is down. So anything
// may come before its answer. But a timer that repeats could then pile up work without end, and no search would be
// complete. Once that has begun, the timer does not outlast the timeouts of the calls that are in the way.

// mayHoldUp reports whether something pending is a call, and a move may come after its timeout would have passed.
func (w *world) mayHoldUp(mv move, p pending) bool {
	if p.call == nil || mv.act >= 0 || w.pending[mv.pending].call != nil {
		return p.call != nil
	}
	timer := w.pending[mv.pending]
	overlap := w.roundsOut(timer) > 1
	return !slices.ContainsFunc(w.pending, func(other pending) bool {
		inTheWay := other.call == p.call || other.inLine() && other.call.sharesLane(p.call)
		return inTheWay && (overlap && isRoundOf(timer, other) || other.call.lapped && feeds(timer, other))
	})
}

// roundsOut counts the calls that are out from the earlier rounds of an alarm.
func (w *world) roundsOut(timer pending) (calls int) {
	if !timer.again {
		return 0
	}
	for _, p := range w.pending {
		if isRoundOf(timer, p) {
			calls++
		}
	}
	return calls
}

func isRoundOf(timer, p pending) bool {
	return timer.again && p.call != nil && !p.call.abandoned && p.instance == timer.instance && repeats(timer.activity, p.activity)
}

// feeds reports whether a call is a send, behind which each round of a timer may put another.
func feeds(timer, p pending) bool {
	if !p.call.OneWay || p.instance != timer.instance {
		return false
	}
	return slices.ContainsFunc(p.call.process.Activities, func(a *dsl.Activity) bool {
		send, ok := a.Kind.(*dsl.Send)
		return ok && send.Partner == p.call.Partner && (timer.again && repeats(timer.activity, a) || loopsWith(timer.activity, a))
	})
}

// repeats reports whether a repeating alarm of a scope runs an activity.
func repeats(scope, a *dsl.Activity) bool {
	return slices.ContainsFunc(alarmsOf(scope), func(alarm *dsl.OnAlarm) bool { return alarm.When.RepeatEvery != nil && within(a, alarm.Do) })
}

// loopsWith reports whether a timer of the process's own is in one loop with a send. A send's timer only tries it again.
func loopsWith(timer, send *dsl.Activity) bool {
	if _, retries := timer.Kind.(*dsl.Send); retries {
		return false
	}
	for a := send; a != nil; a = a.Parent {
		if isLoop(a) && within(timer, a) {
			return true
		}
	}
	return false
}

func isLoop(a *dsl.Activity) bool {
	switch a.Kind.(type) {
	case *dsl.While, *dsl.RepeatUntil:
		return true
	}
	return false
}

func within(a, outer *dsl.Activity) bool {
	for a != nil && a != outer {
		a = a.Parent
	}
	return a != nil
}

func mayPileUp(p *dsl.Process) bool { return slices.ContainsFunc(p.Activities, canPileUp) }

// canPileUp is true of an invoke that an alarm repeats, and of a send that an alarm or a loop does.
func canPileUp(call *dsl.Activity) bool {
	_, sends := call.Kind.(*dsl.Send)
	_, invokes := call.Kind.(*dsl.Invoke)
	for a := call; a != nil && (sends || invokes); a = a.Parent {
		if repeats(a, call) || sends && isLoop(a) {
			return true
		}
	}
	return false
}
