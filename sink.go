package segno

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/segno/segno/partner"
	"github.com/segno/segno/store"
)

// Sink returns where a source delivers its messages: to an operation of a process or, if that is empty, as
// the input of a new instance. With no process, they are published. The source's keys and mark are kept under its name, which must stay the same.
func (e *Engine) Sink(source, process, operation string) partner.Sink {
	return &sink{engine: e, name: "source " + source, process: process, operation: operation}
}

type sink struct {
	engine                   *Engine
	name, process, operation string
}

func (s *sink) Deliver(ctx context.Context, d partner.Delivery) (partner.Receipt, error) {
	settings := settings{lasting: true, markName: s.markName(), mark: d.Mark, keepRefused: d.KeepRefused, unreadable: d.Unreadable}
	if settings.recorded = d.Mark != "" && s.engine.node != nil; d.Key != "" {
		settings.idempotencyKey = settings.markName + d.Key
	}
	receipt, err := s.engine.dispatch(ctx, s.process, s.operation, Value{d.Body}, settings)
	if err == nil && d.Mark != "" && s.feedsMicroflow() {
		s.engine.fleetingMarks.Store(s.name, d.Mark)
	}
	if errors.Is(err, ErrTooManyHeld) {
		err = fmt.Errorf("%w for %s", partner.ErrTooManyHeld, s.operation)
	}
	return partner.Receipt{Message: receipt.Message, Instance: receipt.Instance, Fate: string(receipt.Fate)}, err
}

// dispatch is submit or, with no process, publish. It waits for the microflows that it starts, as nothing else would keep their message.
func (e *Engine) dispatch(ctx context.Context, process, operation string, data Value, s settings) (Receipt, error) {
	if process != "" {
		receipt, err := e.submit(ctx, process, operation, data, s)
		return receipt, cmp.Or(err, e.awaitMicroflow(ctx, receipt))
	}
	publication, err := e.publish(ctx, operation, data, s)
	for _, c := range publication.Copies {
		err = cmp.Or(err, e.awaitMicroflow(ctx, c.Receipt))
	}
	return publication.receipt(), err
}

// feedsMicroflow is true of a sink whose mark is kept only in memory. Nodes must share theirs.
func (s *sink) feedsMicroflow() bool {
	d := s.engine.catalog.Load().current[s.process]
	return d != nil && d.Microflow && s.engine.node == nil
}

func (s *sink) markName() string { return identityOf("mark", s.name) }

func (s *sink) Mark(ctx context.Context) (mark string, err error) {
	if s.feedsMicroflow() {
		kept, _ := s.engine.fleetingMarks.Load(s.name)
		mark, _ = kept.(string)
		return mark, nil
	}
	err = s.engine.view(ctx, func(r store.Reader) (err error) {
		mark, err = r.Mark(s.markName())
		return err
	})
	return mark, err
}

func (s *sink) SetMark(ctx context.Context, mark string) error {
	if s.feedsMicroflow() {
		s.engine.fleetingMarks.LoadOrStore(s.name, mark)
		return nil
	}
	return s.engine.do(ctx, func(b *batch) error {
		if old, err := b.tx.Mark(s.markName()); err != nil || old != "" {
			return err
		}
		return b.tx.PutMark(s.markName(), mark)
	}, store.Need{Marks: []string{s.markName()}})
}

func (s *sink) MessageLimit() int { return s.engine.config.Limits.MessageBytes }
