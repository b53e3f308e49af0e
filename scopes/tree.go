// Package scopes is the tree of an instance's scopes: their variables, keys and open requests, and what is
// left to compensate. It tracks what changes, so that a step can store only that.
package scopes

import (
	"github.com/segno/segno/dsl"
)

// Tree holds the scopes of one instance. The zero Tree is empty.
type Tree struct {
	// The scopes are listed oldest first, which puts parents before their children.
	first, last *Scope
	changed     []*Scope
	watcher     func(*Scope, int)
}

// Scope is one run of a dsl.Scope. It lives on after it ends, for as long as it may be compensated.
type Scope struct {
	ID       int
	Activity *dsl.Activity
	Def      *dsl.Scope
	Parent   *Scope

	variables []variable
	keys      []SetKey
	requests  []Request

	standing   standing
	completion int
	owed       bool
	child      string
	// completed is in order of completion. It may have scopes that have since been removed.
	completed []*Scope
	// stoppedInner counts those of them that are Stopped.
	stoppedInner int

	tree       *Tree
	prev, next *Scope
	// users counts what keeps the scope in the tree: its children, being installed, and each Keep.
	users           int
	changed, stored bool
}

// Open adds a scope, which the caller keeps until it calls Release.
func (t *Tree) Open(id int, activity *dsl.Activity, parent *Scope) *Scope {
	s := &Scope{ID: id, Activity: activity, Def: activity.Kind.(*dsl.Scope), Parent: parent, tree: t, users: 1}
	s.variables = make([]variable, slotCount(s.Def))
	t.add(s)
	s.touch()
	return s
}

func (t *Tree) add(s *Scope) {
	if s.Parent != nil {
		s.Parent.Keep()
	}
	s.prev = t.last
	if t.last != nil {
		t.last.next = s
	} else {
		t.first = s
	}
	t.last = s
}

// Root returns the scope of the process, or nil before it is opened.
func (t *Tree) Root() *Scope { return t.first }

// Keep keeps the scope in the tree until a matching Release.
func (s *Scope) Keep() { s.users++ }

// Release removes the scope if nothing else keeps it. The root stays, to show its variables.
func (s *Scope) Release() {
	if s.users--; s.users > 0 || s.Parent == nil {
		return
	}
	s.prev.next = s.next
	if s.next != nil {
		s.next.prev = s.prev
	} else {
		s.tree.last = s.prev
	}
	s.prev, s.next = nil, nil
	s.touch()
	s.Parent.Release()
}

// All yields the scopes, oldest first. The caller may not add or remove any meanwhile.
func (t *Tree) All(yield func(*Scope) bool) {
	for s := t.first; s != nil && yield(s); {
		s = s.next
	}
}

func (s *Scope) removed() bool { return s.users == 0 && s.Parent != nil }

func (s *Scope) touch() {
	if !s.changed {
		s.changed = true
		s.tree.changed = append(s.tree.changed, s)
	}
}
