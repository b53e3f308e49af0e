package segno

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// Start starts an instance of a process that has no start activity, and returns its id once it is stored.
// For any other process the error is ErrNotAllowed. A repeat gets the id of the first, even if that has been purged.
//
// A microflow is not stored, and has only begun: Wait for it. Its result is kept until 64 MiB of later ones lie unasked for.
func (e *Engine) Start(ctx context.Context, process string, input any, options ...Option) (id string, err error) {
	receipt, err := e.submit(ctx, process, "", input, settle(options))
	return receipt.Instance, err
}

// start starts an instance. If the start has an identity, it is stored as a message.
func (a *arrival) start(b *batch) error {
	var d *deployment
	switch d, a.refusal = b.catalog.startable(a.message.Process); {
	case d == nil:
		return nil
	case a.unfit != nil:
		return a.refuseStart(b)
	}
	m := &a.message
	if d.Microflow {
		return a.launchOnceCommitted(b, d, m.Fate == Dead)
	}
	if identity := a.settings.identity(""); identity != "" {
		m.ID, m.Identities = a.newID(b), []string{identity}
	}
	started := b.create(a.staged, d, a.body, nil)
	if started.row.Trace = m.Trace; a.staged == 0 {
		b.endings.expect(started.row.ID)
	}
	m.Instance, m.Fate, m.Since, m.Outcome = started.row.ID, Consumed, b.now(), nil
	if m.ID != 0 {
		if err := b.tx.PutMessage(*m); err != nil {
			return err
		}
	}
	return b.step(started, interp.Tick{})
}

// refuseStart stores the refusal only if the start comes from a source, whose sender is not one who would tell an operator.
func (a *arrival) refuseStart(b *batch) error {
	m := &a.message
	if a.keepRefused {
		m.ID, m.Identities = a.newID(b), identities(a.settings.identity(""))
		return b.bury(m, a.unfit)
	}
	if a.refusal = a.unfit; a.markName == "" {
		return nil
	}
	m.ID = a.newID(b)
	return b.refuse(m, a.unfit)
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

// create makes an instance, which its first Tick runs and stores. It gets a new id if that is 0.
func (b *batch) create(id int64, d *deployment, input expr.Value, starter *interp.Message) *active {
	if id == 0 {
		id = b.instances.next(b.now())
	}
	return b.createAs(id, d, func(now time.Time) *interp.Instance { return interp.New(d.Process, formatID(id), now, input, starter) })
}

func (b *batch) createAs(id int64, d *deployment, begin func(now time.Time) *interp.Instance) *active {
	a := &active{row: store.Instance{ID: id, Process: d.Name, Version: d.Version, Started: b.now()}}
	a.anew = func() *interp.Instance { return begin(a.row.Started) }
	if a.instance = a.anew(); b.shared != nil {
		b.shared.Unused(id, 0)
		b.touchOf(a)
	}
	return a
}
