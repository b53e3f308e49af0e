package scopes

import (
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

type variable struct {
	value        expr.Value
	set, changed bool
	// saved is its value when it was last stored, if it has changed since.
	saved expr.Value
}

// The scope around an invoke has no variables. It keeps these for its handlers, the last only around a task.
const (
	RequestSlot = iota
	AnswerSlot
	TaskSlot
)

func slotCount(def *dsl.Scope) int {
	if def.Role != dsl.InvokeScope {
		return len(def.Variables)
	}
	if _, isTask := def.Body.Kind.(*dsl.Task); isTask {
		return TaskSlot + 1
	}
	return AnswerSlot + 1
}

// Find returns the nearest scope that declares a variable, or nil, and the variable's slot there.
func (s *Scope) Find(name string) (*Scope, int) {
	for ; s != nil; s = s.Parent {
		if slot, ok := s.Def.Slots[name]; ok {
			return s, slot
		}
	}
	return nil, 0
}

// Get returns a slot's value, and whether it has one.
func (s *Scope) Get(slot int) (expr.Value, bool) {
	return s.variables[slot].value, s.variables[slot].set
}

// Set gives a slot a value.
func (s *Scope) Set(slot int, value expr.Value) { s.Restore(slot, value, true) }

// Restore puts back what Get returned.
func (s *Scope) Restore(slot int, value expr.Value, set bool) {
	if s.tree.watcher != nil {
		s.tree.watcher(s, slot)
	}
	v := &s.variables[slot]
	if !v.changed {
		v.saved = v.value
	}
	v.value, v.set, v.changed = value, set, true
	s.touch()
}

// Watch has a function called before each change to a variable. Nil ends that.
func (t *Tree) Watch(watcher func(scope *Scope, slot int)) { t.watcher = watcher }

// Values returns the scope's own variables that have a value.
func (s *Scope) Values() map[string]expr.Value {
	values := map[string]expr.Value{}
	for slot, declared := range s.Def.Variables {
		if value, ok := s.Get(slot); ok {
			values[declared.Name] = value
		}
	}
	return values
}
