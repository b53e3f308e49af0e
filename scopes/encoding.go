package scopes

import (
	"cmp"
	"maps"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/codec"
)

// record is the stored form of a scope. It has only the variables that changed since the record before.
type record struct {
	id, activity, parent int
	removed              bool
	variables            []variableRecord
	keys                 []SetKey
	requests             []Request
	standing             standing
	completion           int
	owed                 bool
	child                string
}

type variableRecord struct {
	slot  int
	set   bool
	value expr.Value
	// patched is true if value is a patch of the value before.
	patched bool
}

func (v *variable) record(slot int, whole bool) variableRecord {
	if !whole && v.set && v.saved != nil {
		if patch, ok := codec.Diff(v.saved, v.value); ok {
			return variableRecord{slot, true, patch, true}
		}
	}
	return variableRecord{slot, v.set, v.value, false}
}

func (r *record) code(c *codec.Coder) {
	codec.Int(c, 1, &r.id)
	c.Bool(2, &r.removed)
	codec.Int(c, 3, &r.activity)
	codec.Int(c, 4, &r.parent)
	codec.List(c, 5, &r.variables, func(c *codec.Coder, v *variableRecord) {
		codec.Int(c, 1, &v.slot)
		c.Bool(2, &v.set)
		c.Value(3, &v.value)
		c.Bool(4, &v.patched)
	})
	codec.List(c, 6, &r.keys, func(c *codec.Coder, k *SetKey) {
		codec.String(c, 1, &k.Key)
		c.Bool(2, &k.Held)
	})
	codec.List(c, 7, &r.requests, func(c *codec.Coder, r *Request) {
		codec.String(c, 1, &r.Operation)
		codec.String(c, 2, &r.Exchange)
		codec.Int(c, 3, &r.Message)
	})
	codec.Int(c, 8, &r.standing)
	codec.Int(c, 9, &r.completion)
	c.Bool(10, &r.owed)
	codec.String(c, 11, &r.child)
	c.End()
}

// Write writes a record, marked as kind, for each scope: all of them if whole, else those changed since Saved.
func (t *Tree) Write(c *codec.Coder, kind byte, whole bool) {
	var variables []variableRecord
	write := func(s *Scope) {
		r := record{id: s.ID, removed: s.removed()}
		if !r.removed {
			variables = slices.Grow(variables[:0], len(s.variables))
			for slot, v := range s.variables {
				if whole && v.set || !whole && v.changed {
					variables = append(variables, v.record(slot, whole))
				}
			}
			r.activity, r.variables, r.keys, r.requests = s.Activity.ID, variables, s.keys, s.requests
			r.standing, r.completion, r.owed, r.child = s.standing, s.completion, s.owed, s.child
			if s.Parent != nil {
				r.parent = s.Parent.ID
			}
		}
		c.Kind(kind)
		r.code(c)
	}
	if whole {
		for s := range t.All {
			write(s)
		}
		return
	}
	for _, s := range t.changed {
		if s.stored || !s.removed() {
			write(s)
		}
	}
}

// Saved makes the tree as it is now the base for the next changes.
func (t *Tree) Saved() {
	for _, s := range t.changed {
		s.changed, s.stored = false, true
		for slot := range s.variables {
			s.variables[slot].changed, s.variables[slot].saved = false, nil
		}
	}
	clear(t.changed)
	t.changed = t.changed[:0]
}

// Loader rebuilds a tree from its records, of which later ones override earlier.
type Loader struct {
	process *dsl.Process
	scopes  map[int]*Scope
	parents map[int]int
}

// NewLoader returns a loader for a tree of the process.
func NewLoader(process *dsl.Process) *Loader {
	return &Loader{process: process, scopes: map[int]*Scope{}, parents: map[int]int{}}
}

// Read reads one record.
func (l *Loader) Read(c *codec.Coder) {
	var r record
	r.code(c)
	if r.removed {
		delete(l.scopes, r.id)
	} else if !l.apply(&r) {
		c.Fail(codec.ErrDamaged)
	}
}

func (l *Loader) apply(r *record) bool {
	s := l.scopes[r.id]
	if s == nil {
		if r.activity < 0 || r.activity >= len(l.process.Activities) {
			return false
		}
		activity := l.process.Activities[r.activity]
		def, ok := activity.Kind.(*dsl.Scope)
		if !ok {
			return false
		}
		s = &Scope{ID: r.id, Activity: activity, Def: def, variables: make([]variable, slotCount(def)), child: r.child, stored: true}
		l.scopes[r.id], l.parents[r.id] = s, r.parent
	}
	for _, v := range r.variables {
		if v.slot < 0 || v.slot >= len(s.variables) {
			return false
		}
		value, ok := v.value, true
		if v.patched {
			value, ok = codec.Apply(s.variables[v.slot].value, v.value)
		}
		if !ok {
			return false
		}
		s.variables[v.slot] = variable{value: value, set: v.set}
	}
	s.keys, s.requests, s.standing, s.completion, s.owed = r.keys, r.requests, r.standing, r.completion, r.owed
	return s.keys == nil || len(s.keys) == len(s.Def.Sets)
}

// Finish puts the scopes into an empty tree and returns them by id. The caller then keeps those that it uses.
func (l *Loader) Finish(t *Tree) (map[int]*Scope, error) {
	for _, id := range slices.Sorted(maps.Keys(l.scopes)) {
		s := l.scopes[id]
		s.tree, s.Parent = t, l.scopes[l.parents[id]]
		isRoot := t.first == nil
		if isRoot != (s.Parent == nil) || l.parents[id] >= id || isRoot && s.Installed() {
			return nil, codec.ErrDamaged
		}
		t.add(s)
		if s.Installed() {
			s.Keep()
			s.Parent.completed = append(s.Parent.completed, s)
		}
		if s.Stopped() {
			s.Parent.stoppedInner++
		}
	}
	for s := range t.All {
		slices.SortFunc(s.completed, func(a, b *Scope) int { return cmp.Compare(a.completion, b.completion) })
	}
	return l.scopes, nil
}
