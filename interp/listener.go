package interp

import (
	"errors"
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// mailbox finds the listeners that would take a message.
type mailbox struct {
	// filed has the listeners that wait for one key, or for a message addressed to the instance.
	filed map[slot][]*frame
	// open has those whose sets are not initiated, and so take any message held for the instance.
	open []*frame
	// unchecked has those for which a message may be held.
	unchecked []*frame
}

// slot is where a listener is filed. An open listener's has no key.
type slot struct {
	operation string
	key       correlation.Key
}

var byAddress = correlation.Address("")

func (f *frame) inbound() *dsl.Inbound {
	switch kind := f.activity.Kind.(type) {
	case *dsl.Pick:
		return &kind.Messages[f.index].Inbound
	case *dsl.Scope:
		return &kind.OnEvents[f.index].Inbound
	}
	return &f.activity.Kind.(*dsl.Receive).Inbound
}

func (s *Step) runListener(f *frame) error {
	err := s.holdKeysAgain(f)
	if errors.Is(err, errAsked) {
		return err
	}
	if err == nil && s.in.conflicts(f) {
		err = expr.Faultf(expr.ConflictingReceive, "another activity is already waiting for %s with the same correlation sets", f.inbound().Operation.Name)
	}
	if err != nil {
		s.failListener(f, err)
		return nil
	}
	s.in.file(f)
	s.in.recheck(f)
	return nil
}

// holdKeysAgain lets a compensation handler receive by the keys of its scope, which were released when that ended.
func (s *Step) holdKeysAgain(f *frame) error {
	var sets []*dsl.CorrelationSet
	var keys []correlation.Key
	for _, use := range f.inbound().Correlations {
		if state := f.scope.Declaring(use.Set).Key(use.Set); state.Key != "" && !state.Held {
			sets, keys = append(sets, use.Set), append(keys, correlation.Key(state.Key))
		}
	}
	return s.claim(f.scope, sets, keys)
}

// failListener raises a fault in the activity that a listener waits for.
func (s *Step) failListener(f *frame, err error) {
	if owner := f.parent; owner.scopeDef() != nil {
		s.raiseIn(owner, err)
	} else {
		s.stopListening(owner)
		s.raise(owner, raisedFrom(err))
	}
}

// requiredKeys returns the keys that a listener's message must have, and a set, if any, that it should match but cannot.
func (f *frame) requiredKeys() (keys []correlation.Key, uninitiated *dsl.CorrelationSet) {
	for _, use := range f.inbound().Correlations {
		key := f.scope.Declaring(use.Set).Key(use.Set).Key
		if key != "" && use.Mode != dsl.Initiate {
			keys = append(keys, correlation.Key(key))
		} else if use.Mode == dsl.Match {
			uninitiated = use.Set
		}
	}
	return keys, uninitiated
}

// slot files a listener under the key of its innermost set, which the fewest other listeners will share.
func (f *frame) slot() slot {
	inbound := f.inbound()
	at := slot{operation: inbound.Operation.Name}
	if len(inbound.Correlations)+len(inbound.Own) == 0 {
		at.key = byAddress
	}
	innermost := 0
	for _, use := range inbound.Correlations {
		scope := f.scope.Declaring(use.Set)
		switch key := scope.Key(use.Set).Key; {
		case use.Mode == dsl.Initiate:
		case key == "":
			return slot{operation: at.operation}
		case scope.ID > innermost:
			at.key, innermost = correlation.Key(key), scope.ID
		}
	}
	return at
}

func (in *Instance) file(f *frame) {
	box := &in.mailbox
	if f.filed = f.slot(); f.filed.key == "" {
		box.open = append(box.open, f)
		return
	}
	if box.filed == nil {
		box.filed = map[slot][]*frame{}
	}
	box.filed[f.filed] = append(box.filed[f.filed], f)
}

func (in *Instance) unfile(f *frame) {
	box := &in.mailbox
	isF := func(other *frame) bool { return other == f }
	if f.filed.key == "" {
		box.open = slices.DeleteFunc(box.open, isF)
	} else if box.filed[f.filed] = slices.DeleteFunc(box.filed[f.filed], isF); len(box.filed[f.filed]) == 0 {
		delete(box.filed, f.filed)
	}
}

// refileOpenListeners follows the initiation of a set, which may give them a key, or more messages to look at.
func (in *Instance) refileOpenListeners() {
	open := in.mailbox.open
	in.mailbox.open = nil
	for _, f := range open {
		in.file(f)
		in.recheck(f)
	}
}

// recheck has the instance look for a message for the listener, once it has nothing else to run.
func (in *Instance) recheck(f *frame) {
	f.phase = unchecked
	in.touch(f)
	if !f.listed {
		f.listed = true
		in.mailbox.unchecked = append(in.mailbox.unchecked, f)
	}
}

// conflicts reports whether another listener waits for the same operation with the very same sets.
func (in *Instance) conflicts(f *frame) bool {
	at := f.slot()
	others := in.mailbox.filed[at]
	if at.key == "" {
		others = in.mailbox.open
	}
	mine := f.inbound().Correlations
	return slices.ContainsFunc(others, func(other *frame) bool {
		theirs := other.inbound().Correlations
		if other.filed != at || len(theirs) != len(mine) || len(f.inbound().Own)+len(other.inbound().Own) > 0 {
			return false
		}
		for _, use := range mine {
			shared := slices.ContainsFunc(theirs, func(their dsl.Correlation) bool { return their.Set == use.Set })
			if !shared || f.scope.Declaring(use.Set) != other.scope.Declaring(use.Set) {
				return false
			}
		}
		return true
	})
}

// listenersFor returns the listeners that would take a message, oldest first.
func (in *Instance) listenersFor(m Mail) []*frame {
	found := slices.Clone(in.mailbox.open)
	for _, key := range m.Keys {
		found = append(found, in.mailbox.filed[slot{m.Operation, key}]...)
	}
	if m.Addressed {
		found = append(found, in.mailbox.filed[slot{m.Operation, byAddress}]...)
	}
	found = slices.DeleteFunc(found, func(f *frame) bool {
		required, uninitiated := f.requiredKeys()
		return f.filed.operation != m.Operation || uninitiated != nil || !(correlation.Selector{Required: required}).Accepts(m.Keys)
	})
	slices.SortFunc(found, byID)
	return found
}

// Awaits reports whether an activity of the instance is waiting for such a message.
func (in *Instance) Awaits(m Mail) bool { return len(in.listenersFor(m)) > 0 }

// selector says where the messages that a listener would take are held.
func (in *Instance) selector(f *frame, required []correlation.Key) correlation.Selector {
	selector := correlation.Selector{Operation: f.filed.operation, Required: required}
	switch {
	case f.filed.key == byAddress:
	case f.filed.key != "":
		selector.Under = []correlation.Key{f.filed.key}
	case len(required) > 0:
		selector.Under = required[:1:1]
	default:
		for key := range in.held {
			if slices.ContainsFunc(f.inbound().Operation.Sets, key.Of) {
				selector.Under = append(selector.Under, key)
			}
		}
		slices.Sort(selector.Under)
	}
	if in.addressed {
		selector.Under = append(selector.Under, correlation.Address(in.id))
	}
	return selector
}
