package segno

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// Start starts an instance of a process that has no start activity, and returns its id once it is stored.
// For any other process the error is ErrNotAllowed. A repeat gets the id of the first, even if that has been purged.
func (e *Engine) Start(ctx context.Context, process string, input any, options ...Option) (id string, err error) {
	receipt, err := e.submit(ctx, process, "", input, settle(options))
	return receipt.Instance, err
}

// start starts an instance. If the start has an identity, or is kept though refused, it is stored as a message.
func (a *arrival) start(b *batch) error {
	d, refusal := b.catalog.startable(a.message.Process)
	if refusal == nil && a.unfit != nil && !a.keepRefused {
		refusal = a.unfit
	}
	if a.refusal = refusal; refusal == nil {
		return a.startOn(b, d)
	}
	return nil
}

func (a *arrival) startOn(b *batch, d *deployment) error {
	m := &a.message
	if m.ID == 0 {
		m.Identities = identities(a.settings.identity(""))
		if m.Identities != nil || a.unfit != nil {
			m.ID = b.messages.next(m.Arrived)
		}
	}
	if a.unfit != nil {
		return b.bury(m, a.unfit)
	}
	started := b.create(d, a.body, nil)
	started.row.Trace = m.Trace
	m.Instance, m.Fate, m.Since, m.Outcome = started.row.ID, Consumed, b.now(), nil
	if m.ID != 0 {
		if err := b.tx.PutMessage(*m); err != nil {
			return err
		}
	}
	return b.step(started, interp.Tick{})
}

// startable returns the current version of a process that is started directly.
func (c *catalog) startable(process string) (*deployment, error) {
	d := c.current[process]
	switch {
	case d == nil:
		return nil, c.missing(process, "")
	case d.StartsByMessage:
		starts := slices.DeleteFunc(slices.Sorted(maps.Keys(d.Operations)), func(op string) bool { return !correlation.Starts(d.Operations[op]) })
		return nil, fmt.Errorf("a direct start is %w: the process %s is started by a message, so send it %s", ErrNotAllowed, d.Name, strings.Join(starts, " or "))
	}
	return d, nil
}

// create makes an instance, which its first Tick runs and stores.
func (b *batch) create(d *deployment, input expr.Value, starter *interp.Message) *active {
	now := b.now()
	id := b.instances.next(now)
	a := &active{row: store.Instance{ID: id, Process: d.Name, Version: d.Version, Started: now}}
	a.anew = func() *interp.Instance { return interp.New(d.Process, formatID(id), now, input, starter) }
	a.instance = a.anew()
	return a
}
