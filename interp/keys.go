package interp

import (
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/scopes"
)

// correlate checks a message against the sets that an activity uses, and initiates those that it should:
// all of them or none. known has keys of the message that are already computed.
func (s *Step) correlate(scope *scopes.Scope, uses []dsl.Correlation, body expr.Value, known []correlation.Key) error {
	if len(uses) == 0 {
		return nil
	}
	var sets []*dsl.CorrelationSet
	var keys []correlation.Key
	for _, use := range uses {
		key, err := s.keyOf(use, body, known)
		if err != nil {
			return err
		}
		switch current := s.in.keyIn(scope, use.Set); {
		case current == "" && use.Mode == dsl.Match:
			return notInitiated(use.Set)
		case current == "":
			sets, keys = append(sets, use.Set), append(keys, key)
		case use.Mode == dsl.Initiate:
			return expr.Faultf(expr.CorrelationViolation, "the set %s is already initiated, as %s", use.Set.Name, current)
		case current != key:
			return expr.Faultf(expr.CorrelationViolation, "the message has the key %s, but the instance has %s", key, current)
		}
	}
	return s.claim(scope, sets, keys)
}

func notInitiated(set *dsl.CorrelationSet) error {
	return expr.Faultf(expr.CorrelationViolation, "the set %s is not initiated, so no message can match it", set.Name)
}

func (s *Step) keyOf(use dsl.Correlation, body expr.Value, known []correlation.Key) (correlation.Key, error) {
	for _, key := range known {
		if key.Of(use.Set) {
			return key, nil
		}
	}
	subject := correlation.Subject{Process: s.in.process, Body: body, Time: s.in.now}
	return subject.Key(use.Set, use.Key)
}

// mayInitiate checks that a message can initiate the sets of an event's scope, before that scope is made.
func (s *Step) mayInitiate(uses []dsl.Correlation, m *Message) error {
	keys := make([]correlation.Key, len(uses))
	for i, use := range uses {
		if use.Mode == dsl.Match {
			return notInitiated(use.Set)
		}
		var err error
		if keys[i], err = s.keyOf(use, m.Body, m.Keys); err != nil {
			return err
		}
	}
	return s.mayClaim(keys)
}

// mayClaim checks that no other instance holds one of the keys.
func (s *Step) mayClaim(keys []correlation.Key) error {
	if s.in.process.SharedKeys {
		return nil
	}
	var unknown []correlation.Key
	for _, key := range keys {
		taken, answered := s.taken[key]
		if taken {
			return expr.Faultf(expr.CorrelationViolation, "another instance holds the key %s", key)
		}
		if !answered && s.in.held[key] == 0 {
			unknown = append(unknown, key)
		}
	}
	if unknown != nil {
		s.Question = &Question{Keys: unknown}
		return errAsked
	}
	return nil
}

// claim makes the instance hold a key for each set, unless another instance holds one of them.
// A transaction claims its keys when it commits.
func (s *Step) claim(scope *scopes.Scope, sets []*dsl.CorrelationSet, keys []correlation.Key) error {
	if s.in.transacting() {
		for i, set := range sets {
			s.in.addDeed(deed{kind: initiated, scope: scope.Declaring(set), slot: set.Index, value: string(keys[i])})
		}
		return nil
	}
	if err := s.mayClaim(keys); err != nil {
		return err
	}
	for i, set := range sets {
		s.holdKey(scope.Declaring(set), set, keys[i])
	}
	if len(sets) > 0 {
		s.in.refileOpenListeners()
	}
	return nil
}

func (s *Step) holdKey(declaring *scopes.Scope, set *dsl.CorrelationSet, key correlation.Key) {
	declaring.PutKey(set, scopes.SetKey{Key: string(key), Held: true})
	s.in.hold(key)
	s.changedKeys = append(s.changedKeys, key)
}

// Taken answers a question about Keys, one answer for each, and goes on with the step.
func (s *Step) Taken(taken []bool) {
	if s.taken == nil {
		s.taken = map[correlation.Key]bool{}
	}
	for i, key := range s.Question.Keys {
		s.taken[key] = taken[i]
	}
	s.run()
}

func (in *Instance) hold(key correlation.Key) {
	if in.held == nil {
		in.held = map[correlation.Key]int{}
	}
	in.held[key]++
}

// Holds reports whether the instance holds a key.
func (in *Instance) Holds(key correlation.Key) bool { return in.held[key] > 0 }

// releaseKeys lets go of the keys of a scope's own sets. The scope remembers them, for its compensation handler.
func (s *Step) releaseKeys(scope *scopes.Scope) {
	for _, set := range scope.Def.Sets {
		state := scope.Key(set)
		if !state.Held {
			continue
		}
		scope.PutKey(set, scopes.SetKey{Key: state.Key})
		key := correlation.Key(state.Key)
		if s.in.held[key]--; s.in.held[key] == 0 {
			delete(s.in.held, key)
			s.changedKeys = append(s.changedKeys, key)
		}
	}
}

// sortKeys puts each key that changed hands in the step among the claimed or the released.
func (s *Step) sortKeys() {
	if s.in.addressed && s.ended {
		s.changedKeys = append(s.changedKeys, correlation.Address(s.in.id))
	}
	slices.Sort(s.changedKeys)
	for _, key := range slices.Compact(s.changedKeys) {
		if s.in.Holds(key) {
			s.Claimed = append(s.Claimed, key)
		} else {
			s.Released = append(s.Released, key)
		}
	}
}
