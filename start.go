package segno

import (
	"cmp"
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
// For any other process the error is ErrNotAllowed.
func (e *Engine) Start(ctx context.Context, process string, input any, options ...Option) (id string, err error) {
	value, fault := e.config.Limits.carry(input, "the input")
	if fault != nil {
		return "", fault
	}
	record := store.Message{Process: process}
	settings := settle(options)
	var finish func(error)
	record.Trace, finish = e.traceArrival(ctx, process, "")
	var refusal error
	err = e.do(ctx, func(b *batch) (err error) {
		refusal, err = b.start(&record, value, settings.identity(""))
		return err
	})
	err = cmp.Or(err, refusal)
	if finish(err); err != nil {
		return "", err
	}
	return formatID(record.Instance), nil
}

// start starts an instance. If the start has an identity, it is remembered as a message.
func (b *batch) start(record *store.Message, input expr.Value, identity string) (refusal, err error) {
	record.Arrived = b.now()
	if original, err := b.original(record, identity); original.ID != 0 || err != nil {
		*record = original
		return nil, err
	}
	d := b.catalog.current[record.Process]
	switch {
	case d == nil:
		return b.catalog.missing(record.Process, ""), nil
	case d.StartsByMessage:
		starts := slices.DeleteFunc(slices.Sorted(maps.Keys(d.Operations)), func(op string) bool { return !correlation.Starts(d.Operations[op]) })
		return fmt.Errorf("a direct start is %w: the process %s is started by a message, so send it %s", ErrNotAllowed, d.Name, strings.Join(starts, " or ")), nil
	}
	a := b.create(d, input, nil)
	record.Instance, a.row.Trace, a.row.Remembered = a.row.ID, record.Trace, identity != ""
	if identity != "" {
		record.ID, record.Identities = b.messages.next(record.Arrived), []string{identity}
		record.Fate, record.Since = Consumed, record.Arrived
		if err := b.tx.PutMessage(*record); err != nil {
			return nil, err
		}
	}
	return nil, b.step(a, interp.Tick{})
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
