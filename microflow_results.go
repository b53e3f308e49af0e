package segno

import (
	"container/list"
	"context"
	"maps"
	"sync"

	"github.com/segno/segno/expr"
)

// The results of microflows are kept in a bounded room. One that somebody has had is dropped long before one that nobody has.
const (
	uncollectedBytes = 64 << 20
	collectedBytes   = 4 << 20
	// resultBytes is what a result takes besides its values.
	resultBytes = 1 << 10
)

// results has the microflows that callers can look up: those that run, and some that have ended.
type results struct {
	mu                     sync.Mutex
	byInstance, byMessage  map[int64]*microflow
	uncollected, collected shelf
}

// shelf has ended microflows, the oldest first.
type shelf struct {
	flows list.List
	bytes int
}

func (r *results) add(f *microflow) {
	f.done = make(chan struct{})
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byInstance == nil {
		r.byInstance, r.byMessage = map[int64]*microflow{}, map[int64]*microflow{}
	}
	if f.row.ID != 0 {
		r.byInstance[f.row.ID] = f
	}
	if f.message.Request {
		r.byMessage[f.message.ID] = f
	}
}

func (r *results) ofInstance(id string) *microflow {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byInstance[parseID(id)]
}

func (r *results) ofRequest(id string) *microflow {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byMessage[parseID(id)]
}

func (r *results) shelve(f *microflow) {
	f.bytes = resultBytes
	weigh := func(value expr.Value, fault *Fault) {
		if fault != nil {
			value = fault.Data
		}
		size, _ := expr.Size(value, uncollectedBytes)
		f.bytes += size
	}
	if weigh(f.reply.value, f.reply.fault); f.ending != nil {
		weigh(f.ending.Output.value, f.ending.Fault)
		for _, variable := range f.ending.Variables {
			weigh(variable.value, nil)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.put(f, &r.uncollected, uncollectedBytes)
}

// put makes room on a shelf, but keeps the newest few whatever their size.
func (r *results) put(f *microflow, s *shelf, room int) {
	f.shelf, f.place, s.bytes = s, s.flows.PushBack(f), s.bytes+f.bytes
	for s.bytes > room && s.flows.Len() > cacheAlways {
		oldest := s.flows.Front().Value.(*microflow)
		oldest.leaveShelf()
		delete(r.byInstance, oldest.row.ID)
		delete(r.byMessage, oldest.message.ID)
	}
}

func (f *microflow) leaveShelf() {
	f.shelf.flows.Remove(f.place)
	f.shelf.bytes -= f.bytes
	f.shelf, f.place = nil, nil
}

// collect waits for a microflow to end.
func (e *Engine) collect(ctx context.Context, f *microflow) error {
	if _, err := await(ctx, e, f.done); err != nil {
		return err
	}
	r := &e.results
	r.mu.Lock()
	defer r.mu.Unlock()
	if f.shelf == &r.uncollected {
		f.leaveShelf()
		r.put(f, &r.collected, collectedBytes)
	}
	return nil
}

func (f *microflow) hasEnded() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}

// describe may be called from any goroutine, so of one that runs it reads only what never changes.
func (f *microflow) describe() *Instance {
	if !f.hasEnded() {
		row := &f.row
		return &Instance{Summary: Summary{ID: formatID(row.ID), Process: row.Process, Version: row.Version, Status: Running, Started: row.Started, Parent: formatID(row.Parent)}}
	}
	in := *f.ending
	in.Fault, in.Variables = ownFault(in.Fault), maps.Clone(in.Variables)
	return &in
}

func (e *Engine) waitForMicroflow(ctx context.Context, f *microflow) (*Instance, error) {
	if err := e.collect(ctx, f); err != nil {
		return nil, err
	}
	return outcomeOf(f.describe())
}

func (e *Engine) replyOfMicroflow(ctx context.Context, f *microflow) (Value, error) {
	switch err := e.collect(ctx, f); {
	case err != nil:
		return Value{}, err
	case f.reply.fault != nil:
		return Value{}, ownFault(f.reply.fault)
	}
	return Value{f.reply.value}, nil
}
