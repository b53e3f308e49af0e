package dsl

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// checkMicroflow holds that a process with durable: false needs nothing that only the store could keep.
func (c *compiler) checkMicroflow() {
	if !c.process.Microflow {
		return
	}
	const (
		waits  = "it runs in memory, and may not wait for messages, timers or people"
		stores = "nothing of it is ever stored"
	)
	refuse := func(pos source.Pos, what, why string) {
		c.errorf(pos, "a microflow (durable: false) cannot have %s: %s", what, why).Suggestion = "remove it, or remove durable: false"
	}
	started := false
	for _, a := range c.process.Activities {
		f := c.written[a]
		if f.has("onFault") && a.SuspendOnFault {
			refuse(f.pos("onFault"), "onFault: suspend", stores+", so there is no instance to repair")
		}
		var retry *Retry
		switch k := a.Kind.(type) {
		case *Receive, *Pick:
			if !f.isTrue("createInstance") {
				refuse(a.Pos, f.form.what+" without createInstance", waits)
			} else if started {
				refuse(a.Pos, "a second start activity", waits)
			}
			started = started || f.isTrue("createInstance")
		case *Wait, *Task:
			refuse(a.Pos, f.form.what, waits)
		case *Send, *Milestone:
			refuse(a.Pos, f.form.what, stores)
		case *Invoke:
			retry = k.Retry
		case *Call:
			retry = k.Retry
		case *Scope:
			retry = k.Retry
			own := c.declarationsOf(a)
			if isGiven(own, "eventHandlers") {
				refuse(own.pos("eventHandlers"), "eventHandlers", waits)
			}
			if isGiven(own, "timeout") {
				refuse(own.pos("timeout"), "a scope with a timeout", waits)
			}
			if isGiven(own, "correlationSets") {
				refuse(own.pos("correlationSets"), "correlationSets", stores+", so no message could find it")
			}
		}
		if retry != nil && !isInstant(retry.Delay) {
			c.errorf(f.pos("retry"), "a microflow (durable: false) cannot have a retry with a delay, which is 1s by default: %s", waits).
				Suggestion = "write delay: 0s, or remove durable: false"
		}
	}
	for _, f := range c.declared {
		if f.has("id") {
			refuse(f.pos("id"), "an operation with an id", stores+", so a repeated message could not be told")
		}
	}
}

func isInstant(delay *expr.Template) bool {
	value, literal := delay.Literal()
	d, isDuration := value.(expr.Duration)
	return literal && isDuration && d == expr.Duration{}
}
