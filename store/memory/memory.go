// Package memory is a store that keeps everything in memory, and so loses it when the program ends.
package memory

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/segno/segno/store"
)

// Store implements store.Store.
type Store struct {
	attached atomic.Bool
	mu       sync.RWMutex
	tables   tables
}

// tables is the data, and also the transaction: it writes in place, and keeps a list of how to take each write back.
type tables struct {
	instances shelf[instance]
	wakes     timeline
	counts    map[group]tally
	children  map[int64]ids
	callers   map[string]ids
	holders   map[name]ids
	// keys has the keys that each instance holds or has held, and keyed each key's instances.
	keys  map[int64][]name
	keyed map[string]ids

	versions map[string]store.Version
	latest   map[string]string
	marks    map[string]string

	messages   shelf[store.Message]
	held       map[mailbox]ids
	heldCounts map[name]int
	expiries   timeline
	originals  map[name]ids

	tasks   map[store.TaskID]store.Task
	taskIDs taskIDs
	// offered has the open tasks by their candidates, and assigned by their assignee.
	offered, assigned map[string]taskIDs

	milestones   map[int64]store.Milestone
	milestoneIDs ids
	named        map[name]ids
	termed       map[string]ids
	reached      map[int64]ids

	undo []func()
	// Instances and messages are written too often to afford a closure each time. They are undone apart, as nothing else depends on them.
	formerInstances []formerInstance
	formerMessages  []formerMessage
}

// name is a key, an operation, an identity or a milestone, within a process.
type name struct{ process, name string }

// New returns an empty store.
func New() *Store {
	return &Store{tables: tables{
		instances: newShelf(instanceFields), counts: map[group]tally{}, children: map[int64]ids{}, callers: map[string]ids{},
		holders: map[name]ids{}, keys: map[int64][]name{}, keyed: map[string]ids{},
		versions: map[string]store.Version{}, latest: map[string]string{}, marks: map[string]string{},
		messages: newShelf(messageFields), held: map[mailbox]ids{}, heldCounts: map[name]int{}, originals: map[name]ids{},
		tasks: map[store.TaskID]store.Task{}, offered: map[string]taskIDs{}, assigned: map[string]taskIDs{},
		milestones: map[int64]store.Milestone{}, named: map[name]ids{}, termed: map[string]ids{}, reached: map[int64]ids{},
	}}
}

// Attach implements store.Store.
func (s *Store) Attach() (func(), error) {
	if s.attached.Swap(true) {
		return nil, store.ErrInUse
	}
	return func() { s.attached.Store(false) }, nil
}

// View implements store.Store.
func (s *Store) View(ctx context.Context, read func(store.Reader) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return read(&s.tables)
}

// Update implements store.Store.
func (s *Store) Update(ctx context.Context, write func(store.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &s.tables
	err := write(t)
	if err != nil {
		for _, undo := range slices.Backward(t.undo) {
			undo()
		}
		for _, former := range slices.Backward(t.formerInstances) {
			now, _ := t.instances.get(former.id)
			t.setInstance(former.id, &now, &former.instance)
		}
		for _, former := range slices.Backward(t.formerMessages) {
			t.setMessage(former.id, t.message(former.id), former.Message)
		}
	}
	t.undo, t.formerInstances, t.formerMessages = emptied(t.undo), emptied(t.formerInstances), emptied(t.formerMessages)
	return err
}

// emptied keeps a list's room, and lets go of what it held.
func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

func (t *tables) LastIDs() (instance, message int64, err error) {
	return t.instances.ids.last(), t.messages.ids.last(), nil
}

func (t *tables) PutVersion(v store.Version) error {
	_, existed := t.versions[v.Hash]
	latest := t.latest[v.Process]
	if !existed {
		t.versions[v.Hash] = v
	}
	t.latest[v.Process] = v.Hash
	t.undo = append(t.undo, func() {
		if put(t.latest, v.Process, latest); !existed {
			delete(t.versions, v.Hash)
		}
	})
	return nil
}

func (t *tables) Version(hash string) (store.Version, error) {
	if v, ok := t.versions[hash]; ok {
		return v, nil
	}
	return store.Version{}, store.ErrNotFound
}

func (t *tables) Versions() ([]store.ListedVersion, error) {
	var versions []store.ListedVersion
	for _, hash := range slices.Sorted(maps.Keys(t.versions)) {
		process := t.versions[hash].Process
		versions = append(versions, store.ListedVersion{Hash: hash, Process: process, Latest: t.latest[process] == hash})
	}
	return versions, nil
}

func (t *tables) Latest(process string) (string, error) { return t.latest[process], nil }

func (t *tables) PutMark(name, value string) error {
	old := t.marks[name]
	put(t.marks, name, value)
	t.undo = append(t.undo, func() { put(t.marks, name, old) })
	return nil
}

func (t *tables) Mark(name string) (string, error) { return t.marks[name], nil }

func (t *tables) Marks() ([]store.Mark, error) {
	var marks []store.Mark
	for _, name := range slices.Sorted(maps.Keys(t.marks)) {
		marks = append(marks, store.Mark{Name: name, Value: t.marks[name]})
	}
	return marks, nil
}

// put sets an entry of a map, or deletes it if the value is zero.
func put[K, V comparable](m map[K]V, key K, value V) {
	var zero V
	if value == zero {
		delete(m, key)
	} else {
		m[key] = value
	}
}
