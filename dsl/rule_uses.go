package dsl

import (
	"maps"
	"slices"

	"github.com/segno/segno/dsl/source"
)

const (
	aProcess = "process"
	aTable   = "decision table"
)

// title is how a unit is named. A process and a table may have the same name.
type title struct{ kind, name string }

func (u *unit) title() title {
	if u.compiler != nil {
		return title{aProcess, u.name}
	}
	return title{aTable, u.name}
}

// checkNames refuses two files of one name, of which only one could be the newest version.
func checkNames(f *source.File, all []reached) {
	first := map[title]*unit{}
	for _, r := range all {
		t := r.title()
		if other := first[t]; other != nil && t.name != "" {
			f.Errorf(r.through, "%s and %s are both the %s %q: all that a process uses must have different names",
				other.file.Name, r.file.Name, t.kind, shorten(t.name)).Suggestion = "rename one of them"
			continue
		}
		first[t] = r.unit
	}
}

// checkReferences holds that each call and decide names something that is deployed with the process.
func (u *unit) checkReferences() {
	c := u.compiler
	known := map[title]*unit{}
	for _, used := range append(slices.Clone(u.used), u) {
		if used == nil || used.name == "" {
			c.usesBroken = true
		} else {
			known[used.title()] = used
		}
	}
	for _, a := range c.process.Activities {
		var wanted title
		switch k := a.Kind.(type) {
		case *Call:
			wanted = title{aProcess, k.Process}
		case *Decide:
			wanted = title{aTable, k.Decision}
		}
		if wanted.name == "" {
			continue
		}
		switch pos, used := c.written[a].head().Pos, known[wanted]; {
		case used == nil && !c.usesBroken:
			c.notUsed(pos, wanted, known)
		case used != nil && used.compiler != nil:
			c.checkCallee(pos, used.compiler.process)
		}
	}
	undoes := map[string]bool{}
	c.checkChildUndo(func(name string) bool {
		if _, asked := undoes[name]; !asked {
			callee := known[title{aProcess, name}]
			undoes[name] = callee != nil && callee.undoes()
		}
		return undoes[name]
	})
}

func (c *compiler) checkCallee(pos source.Pos, callee *Process) {
	switch name := shorten(callee.Name); {
	case callee.StartsByMessage:
		c.errorf(pos, "the process %q cannot be called: it is started by a message (createInstance), and a call starts a process directly, with its input", name).
			Suggestion = "invoke it through a partner that is bound to {process: " + name + "}"
	case c.process.Microflow && !callee.Microflow:
		c.errorf(pos, "a microflow (durable: false) can call only microflows: %q is durable, so it is stored and may wait", name).
			Suggestion = "give it durable: false too, or remove that here"
	}
}

func (c *compiler) notUsed(pos source.Pos, wanted title, known map[title]*unit) {
	name := shorten(wanted.name)
	switch {
	case known[title{aTable, wanted.name}] != nil:
		c.errorf(pos, "%q is a decision table, and call takes a process", name).Suggestion = "write decide: " + name
	case known[title{aProcess, wanted.name}] != nil && wanted.name != c.process.Name:
		c.errorf(pos, "%q is a process, and decide takes a decision table", name).Suggestion = "write call: " + name
	default:
		var choices []string
		if c.effort > 0 {
			c.spend(len(known), 0)
			for t := range maps.Keys(known) {
				if t.kind == wanted.kind && t != (title{aProcess, c.process.Name}) {
					choices = append(choices, t.name)
				}
			}
			slices.Sort(choices)
		}
		c.unknown(pos, wanted.kind, wanted.name, "its file must be listed under uses", choices)
	}
}
