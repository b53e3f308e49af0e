package segno

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/store"
)

// admissionMark is never written. Its lock lets one node at a time admit what is staged, and so keeps that in order.
const admissionMark = "admission"

// In makes a Start or a Send part of the caller's own transaction on a shared store's database, such as
// In(db.Tx(tx)) with package postgres. It happens if and when that is committed, in the order of the calls.
//
// The id of the instance or message is returned at once, and can be waited for after the commit. The Receipt
// has no Fate yet. What proves unacceptable only after the commit becomes a dead message.
func In(tx store.Stager) Option { return func(s *settings) { s.stager, s.staging = tx, true } }

// stagedData is the stored form of what a message was sent with.
type stagedData struct {
	body, idempotencyKey, trace string
	instance                    string
	addressed                   bool
}

func (d *stagedData) code(c *codec.Coder) {
	codec.String(c, 1, &d.body)
	codec.String(c, 2, &d.idempotencyKey)
	codec.String(c, 3, &d.trace)
	codec.String(c, 4, &d.instance)
	c.Bool(5, &d.addressed)
	c.End()
}

// stage checks what can be checked without the store, and writes the arrival in its sender's transaction.
func (a *arrival) stage(ctx context.Context, e *Engine) (receipt Receipt, err error) {
	m, c := &a.message, e.catalog.Load()
	staged := store.Staged{Process: m.Process, Operation: m.Operation}
	switch {
	case e.node == nil || a.stager == nil:
		return receipt, fmt.Errorf("to use the caller's transaction is %w: that needs a PostgreSQL store, and a transaction on its database", ErrNotAllowed)
	case m.Operation == "" && a.idempotencyKey != "":
		return receipt, fmt.Errorf("an idempotency key is %w for a start in the caller's transaction, whose id is given out before a repeat could be known; "+
			"let a unique key of your own row see to that", ErrNotAllowed)
	case c.current[m.Process] != nil && c.current[m.Process].Microflow:
		return receipt, fmt.Errorf("to use the caller's transaction is %w for the microflow %s, which is never stored", ErrNotAllowed, m.Process)
	case a.unfit != nil:
		return receipt, a.unfit
	case m.Operation == "":
		if _, err := c.startable(m.Process); err != nil {
			return receipt, err
		}
		staged.ID = e.instances.next(m.Arrived)
		receipt.Instance = formatID(staged.ID)
	// With more versions, it may be for an instance of one that takes it.
	case a.invalid != nil && len(c.families[m.Process].versions) == 1:
		return receipt, a.invalid
	default:
		staged.ID = e.messages.next(m.Arrived)
		receipt.Message, receipt.Request = formatID(staged.ID), a.version.Operations[m.Operation].Request
	}
	data := stagedData{body: string(m.Body), idempotencyKey: a.idempotencyKey, trace: m.Trace, addressed: a.instance != nil}
	if data.addressed {
		data.instance = *a.instance
	}
	coder := codec.Writer(math.MaxInt)
	data.code(coder)
	staged.Data, _ = coder.Bytes()
	if err := a.stager.Stage(ctx, staged); err != nil {
		return Receipt{}, fmt.Errorf("cannot write in the caller's transaction: %w", err)
	}
	return receipt, nil
}

// unstage prepares what was staged as if it arrived now.
func (e *Engine) unstage(ctx context.Context, staged store.Staged) arrival {
	var data stagedData
	coder := codec.Reader(staged.Data)
	data.code(coder)
	body, err := decodePayload([]byte(data.body))
	a := arrival{
		message: store.Message{Process: staged.Process, Operation: staged.Operation, Trace: data.trace}, staged: staged.ID, validate: e.validator(ctx),
		settings: settings{idempotencyKey: data.idempotencyKey, keepRefused: true, unreadable: cmp.Or(coder.Err(), err)},
	}
	if data.addressed {
		a.instance = &data.instance
	}
	// A refusal stays in the arrival.
	_ = a.prepare(e, Value{body.value})
	a.message.Body = []byte(data.body)
	return a
}

// admitStaged admits all that is staged. After a failure the next poll brings it back, and a failure of the store is logged by the runner.
func (e *Engine) admitStaged(ctx context.Context) {
	for {
		staged, err := e.node.Staged(ctx)
		if err != nil || len(staged) == 0 {
			return
		}
		page := make([]arrival, len(staged))
		for i := range staged {
			page[i] = e.unstage(ctx, staged[i])
		}
		for len(page) > 0 && err == nil {
			page, err = e.admitSome(ctx, page)
		}
		if errors.Is(err, ErrNotValidated) && ctx.Err() == nil {
			e.config.Logger.Warn("a message that was sent in a caller's transaction will be tried again", "error", err)
		}
		if err != nil {
			return
		}
	}
}

// admitSome admits arrivals in one transaction, up to the first that must be examined anew, and returns the rest.
func (e *Engine) admitSome(ctx context.Context, page []arrival) ([]arrival, error) {
	needs, ids := []store.Need{{Marks: []string{admissionMark}}}, []int64{}
	for i := 0; i < len(page) && !errors.Is(page[i].refusal, ErrNotValidated); i++ {
		needs, ids = append(needs, page[i].needs(e)...), append(ids, page[i].staged)
	}
	if len(ids) == 0 {
		return nil, page[0].refusal
	}
	var a arrival
	var done int
	err := e.do(ctx, func(b *batch) error {
		if _, err := b.tx.Mark(admissionMark); err != nil {
			return err
		}
		if err := b.lookAtDeployments(); err != nil {
			return err
		}
		waiting, err := b.shared.StillStaged(ids)
		for done = 0; done < len(ids) && err == nil; done++ {
			if a = page[done]; slices.Contains(waiting, a.staged) {
				if err = a.admit(b); a.again != nil {
					break
				}
			}
		}
		return err
	}, needs...)
	if again := a.again; err == nil && again != nil {
		a.again, a.refusal = nil, nil
		again()
		page[done] = a
	}
	return page[done:], err
}

// admit accepts a staged arrival. Its sender can no longer be refused, so it is kept whatever becomes of it.
func (a *arrival) admit(b *batch) (err error) {
	m, sent := &a.message, a.message
	if c := b.catalog; a.refusal == nil {
		err = a.accept(b)
	} else if c.receiver(m.Process, m.Operation) != nil {
		a.again = func() { a.consult(c) }
	}
	switch {
	case err != nil || a.again != nil:
		return err
	case m.Fate == "":
		if m.ID = a.newID(b); m.Operation == "" {
			m.Instance = a.staged
		}
		err = b.bury(m, expr.AsFault(a.refusal, correlation.NoInstance))
	case m.Operation != "" && m.ID != a.staged:
		sent.ID = a.newID(b)
		err = b.ignoreRepeat(&sent, m)
	}
	b.shared.Unstage(a.staged)
	return cmp.Or(err, b.rerouteLeftovers())
}

// onceAdmitted calls try and, if that finds nothing, again once what has the id is no longer staged.
func (e *Engine) onceAdmitted(ctx context.Context, id string, try func() error) error {
	if err := try(); e.node == nil || !errors.Is(err, ErrNotFound) {
		return err
	}
	if err := e.awaitAdmission(ctx, id); err != nil {
		return err
	}
	return try()
}

func (e *Engine) awaitAdmission(ctx context.Context, id string) error {
	for pause := time.Millisecond; ; pause = min(2*pause, storePause) {
		staged, err := e.node.IsStaged(ctx, parseID(id))
		if err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", ErrStore, err))
		}
		if !staged {
			return nil
		}
		signal(e.stagings)
		if _, err := await(ctx, e, time.After(pause)); err != nil {
			return err
		}
	}
}
