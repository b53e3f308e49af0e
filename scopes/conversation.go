package scopes

import (
	"slices"

	"github.com/segno/segno/dsl"
)

// SetKey is the state of a correlation set. A scope that has ended remembers its keys but does not hold them.
type SetKey struct {
	// Key is empty until the set is initiated.
	Key  string
	Held bool
}

// Declaring returns the scope, this one or one around it, that has the set, or nil.
func (s *Scope) Declaring(set *dsl.CorrelationSet) *Scope {
	for s != nil && s.Def != set.Scope {
		s = s.Parent
	}
	return s
}

// Key returns the state of one of the scope's own sets.
func (s *Scope) Key(set *dsl.CorrelationSet) SetKey {
	if s.keys == nil {
		return SetKey{}
	}
	return s.keys[set.Index]
}

// PutKey changes the state of one of the scope's own sets.
func (s *Scope) PutKey(set *dsl.CorrelationSet, key SetKey) {
	if s.keys == nil {
		s.keys = make([]SetKey, len(s.Def.Sets))
	}
	s.keys[set.Index] = key
	s.touch()
}

// Request is a message whose sender waits for a reply. It is kept by the scope that must answer it.
type Request struct {
	Operation, Exchange string
	Message             int64
}

// OpenRequest records a request. It returns false if one for the same operation and exchange is open.
func (s *Scope) OpenRequest(r Request) bool {
	s = s.answerable(r.Exchange)
	if s.requestIndex(r.Operation, r.Exchange) >= 0 {
		return false
	}
	s.requests = append(s.requests, r)
	s.touch()
	return true
}

// answerable returns the scope that must answer a request by its end: the one that declares the exchange or,
// if that has ended already, the compensation handler that uses it.
func (s *Scope) answerable(exchange string) *Scope {
	var handler *Scope
	for ; !slices.Contains(s.Def.Exchanges, exchange); s = s.Parent {
		if s.Def.Role == dsl.CompensationScope {
			handler = s
		}
	}
	if s.completion != 0 {
		return handler
	}
	return s
}

// FindRequest returns the nearest scope that has such a request open, or nil.
func (s *Scope) FindRequest(operation, exchange string) *Scope {
	for ; s != nil; s = s.Parent {
		if s.requestIndex(operation, exchange) >= 0 {
			return s
		}
		if exchange != "" && slices.Contains(s.Def.Exchanges, exchange) {
			break
		}
	}
	return nil
}

// CloseRequest removes and returns a request that FindRequest found in this scope.
func (s *Scope) CloseRequest(operation, exchange string) Request {
	i := s.requestIndex(operation, exchange)
	r := s.requests[i]
	s.requests = slices.Delete(s.requests, i, i+1)
	s.touch()
	return r
}

// ReopenRequest takes back a CloseRequest.
func (s *Scope) ReopenRequest(r Request) {
	s.requests = append(s.requests, r)
	s.touch()
}

// OldestRequest returns the first of the scope's open requests, if it has any.
func (s *Scope) OldestRequest() (Request, bool) {
	if len(s.requests) == 0 {
		return Request{}, false
	}
	return s.requests[0], true
}

func (s *Scope) requestIndex(operation, exchange string) int {
	return slices.IndexFunc(s.requests, func(r Request) bool { return r.Operation == operation && r.Exchange == exchange })
}
