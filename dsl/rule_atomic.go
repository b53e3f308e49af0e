package dsl

import "github.com/segno/segno/dsl/source"

// checkAtomicScopes holds that the body of an atomic scope runs from start to end without waiting.
func (c *compiler) checkAtomicScopes() {
	// within has, by ID, the nearest atomic scope whose body the activity is in.
	within := make([]*Activity, len(c.process.Activities))
	for _, a := range c.process.Activities[1:] {
		within[a.ID] = within[a.Parent.ID]
		if s, ok := a.Parent.Kind.(*Scope); ok && s.Atomic && s.Body == a {
			within[a.ID] = a.Parent
		}
		if atomic := within[a.ID]; atomic != nil {
			c.checkInAtomic(a, atomic)
		} else if s, ok := a.Kind.(*Scope); ok && s.Atomic {
			for _, key := range []string{"eventHandlers", "timeout"} {
				if f := c.written[a]; isGiven(f, key) {
					c.errorf(f.pos(key), "an atomic scope cannot have %s: nothing in it may wait, so no time passes while it runs", key).
						Suggestion = "put it in a scope that has " + key
				}
			}
		}
	}
	for _, link := range c.links {
		if atomic := within[link.Target.ID]; atomic != nil && !c.contains(atomic, link.Source) {
			c.errorf(link.targetPos, "%s cannot enter the atomic scope on line %d: nothing in it may wait", link.title(), atomic.Pos.Line).
				Suggestion = "put the link's end on the whole scope"
		}
	}
}

// isGiven reports whether the key is written, and has something after it.
func isGiven(f *fields, key string) bool {
	n := f.get(key)
	return n != nil && (n.Text != "" && n.Kind != source.Null || len(n.Items)+len(n.Entries) > 0)
}

func (c *compiler) checkInAtomic(a, atomic *Activity) {
	refuse := func(pos source.Pos, what, advice string) {
		c.errorf(pos, "%s cannot stand in the atomic scope on line %d: nothing in it may wait", what, atomic.Pos.Line).Suggestion = advice
	}
	const moveOut = "move it before or after the atomic scope"
	switch k := a.Kind.(type) {
	case *Invoke:
		refuse(a.Pos, "an invoke", "use send, which does not wait, or "+moveOut)
	case *Receive, *Pick, *Wait, *Task:
		refuse(a.Pos, c.written[a].form.what, moveOut)
	case *Call:
		if !k.Detach {
			refuse(a.Pos, "a call that is waited for", "add autonomy: peer and detach: true, or "+moveOut)
		}
	case *Compensate:
		if handler := handlerOf(a); handler != nil && !c.contains(atomic, handler) {
			refuse(a.Pos, "a compensate of work that was done outside", moveOut)
		}
	case *Scope:
		own := c.declarationsOf(a)
		for _, key := range []string{"eventHandlers", "timeout", "retry"} {
			if isGiven(own, key) {
				refuse(own.pos(key), "a scope with "+key, "put "+key+" on a scope around the atomic one")
			}
		}
		if own.isTrue("isolated") {
			refuse(own.pos("isolated"), "an isolated scope", "make the atomic scope itself isolated")
		}
	}
}
