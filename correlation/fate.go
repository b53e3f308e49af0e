package correlation

import (
	"slices"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// The reasons, besides invalidMessage, for which a message is refused.
const (
	Duplicate  = "duplicate"
	NoInstance = "noInstance"
)

// RepeatWindow is how long the id of an accepted message is remembered.
const RepeatWindow = 7 * 24 * time.Hour

// Screen applies an operation's when and id. It returns whether the message is wanted, and the id by which
// to know a repeat of it, which is empty if the operation has none.
func (m *Subject) Screen(op *dsl.Operation) (wanted bool, id string, refusal *expr.Fault) {
	if op.When != nil {
		wanted, err := op.When.Test(m)
		if err != nil {
			return false, "", invalid("the when of "+op.Name+" cannot be computed", err)
		}
		if !wanted {
			return false, "", nil
		}
	}
	if op.ID != nil {
		text, err := m.text(op.ID)
		if err != nil {
			return false, "", invalid("the id of "+op.Name+" cannot be computed", err)
		}
		id = string(NewKey(op.Name, text))
	}
	return true, id, nil
}

// Keys returns all the keys that a message has, and the first reason why it lacks one.
func (m *Subject) Keys(op *dsl.Operation) (keys []Key, failure error) {
	for _, set := range op.Sets {
		if key, err := m.Key(set, set.Keys[op.Name]); err == nil {
			keys = append(keys, key)
		} else if failure == nil {
			failure = err
		}
	}
	return keys, failure
}

// Admit returns all the keys that a message has, and a refusal if it does not fit its schema or needs a key and has none.
func (m *Subject) Admit(op *dsl.Operation, addressed bool) (keys []Key, refusal *expr.Fault) {
	keys, failure := m.Keys(op)
	if op.Schema != nil {
		if err := op.Schema.Validate(m.Body); err != nil {
			return keys, invalid("the message does not fit the schema of "+op.Name, err)
		}
	}
	switch {
	case len(keys) > 0 || !NeedsKey(op, addressed):
		return keys, nil
	case failure != nil:
		return nil, invalid("no key of "+op.Name+" can be computed", failure)
	default:
		return nil, expr.Faultf(expr.InvalidMessage, "%s has no correlation key, so the message must be addressed to an instance", op.Name)
	}
}

func invalid(what string, cause error) *expr.Fault {
	return expr.Faultf(expr.InvalidMessage, "%s: %s", what, expr.AsFault(cause, "").Message)
}

// NeedsKey reports whether no activity could take a message that has no key.
func NeedsKey(op *dsl.Operation, addressed bool) bool {
	return !slices.ContainsFunc(op.Receivers, func(r *dsl.Inbound) bool {
		return len(r.Correlations) == 0 && (addressed || r.CreateInstance)
	})
}

// Starts reports whether a message of the operation can start an instance.
func Starts(op *dsl.Operation) bool {
	return slices.ContainsFunc(op.Receivers, func(r *dsl.Inbound) bool { return r.CreateInstance })
}

// OnlyStarts reports whether all that receive the operation are start activities.
func OnlyStarts(op *dsl.Operation) bool {
	return !slices.ContainsFunc(op.Receivers, func(r *dsl.Inbound) bool { return !r.CreateInstance })
}

// Situation is what the rules need to know about an admitted message.
type Situation struct {
	Operation *dsl.Operation
	Addressed bool
	// Holder is true if a live instance holds one of its keys, or has the id that it is addressed to.
	Holder bool
	// Awaited is true if an activity of that instance is waiting for the operation.
	Awaited bool
	// Leftover is true for a message that was accepted before, and whose key has been released.
	Leftover bool
	// Retired is true if the operation is that of an old version, which starts no more instances.
	Retired bool
}

// Route is where a message goes.
type Route uint8

// The routes.
const (
	ToHolder Route = iota
	ToNewInstance
	// ToAwaitHolder holds it until an instance initiates its key.
	ToAwaitHolder
	ToRefusal
	ToDead
)

// Decide returns the message's route and, if it is refused or dead, the reason.
func Decide(s Situation) (Route, *expr.Fault) {
	op := s.Operation
	var reason *expr.Fault
	switch {
	case s.Holder && (s.Awaited || !OnlyStarts(op)):
		return ToHolder, nil
	case s.Holder:
		reason = expr.Faultf(Duplicate, "%s only starts instances, and the instance that this one is for has already started", op.Name)
	case s.Addressed:
		reason = expr.Faultf(NoInstance, "no live instance has the id that %s is addressed to", op.Name)
	case Starts(op) && s.Retired:
		reason = expr.Faultf(NoInstance, "%s no longer starts instances", op.Name)
	case Starts(op):
		return ToNewInstance, nil
	case s.Leftover:
		reason = expr.Faultf(NoInstance, "the key of %s was released before an activity took the message", op.Name)
	case op.Request && !op.HoldsRequests:
		reason = expr.Faultf(NoInstance, "no live instance holds the key of %s", op.Name)
	default:
		return ToAwaitHolder, nil
	}
	if s.Leftover && !op.Request {
		return ToDead, reason
	}
	return ToRefusal, reason
}
