package segno

import (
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
	if d.Key != "" {
		settings.idempotencyKey = settings.markName + d.Key
	}
	receipt, err := s.engine.dispatch(ctx, s.process, s.operation, Value{d.Body}, settings)
	if errors.Is(err, ErrTooManyHeld) {
		err = fmt.Errorf("%w for %s", partner.ErrTooManyHeld, s.operation)
	}
	return partner.Receipt{Message: receipt.Message, Instance: receipt.Instance, Fate: string(receipt.Fate)}, err
}

// dispatch is submit or, with no process, publish.
func (e *Engine) dispatch(ctx context.Context, process, operation string, data Value, s settings) (Receipt, error) {
	if process == "" {
		publication, err := e.publish(ctx, operation, data, s)
		return publication.receipt(), err
	}
	return e.submit(ctx, process, operation, data, s)
}

func (s *sink) markName() string { return identityOf("mark", s.name) }

func (s *sink) Mark(ctx context.Context) (mark string, err error) {
	err = s.engine.view(ctx, func(r store.Reader) (err error) {
		mark, err = r.Mark(s.markName())
		return err
	})
	return mark, err
}

func (s *sink) SetMark(ctx context.Context, mark string) error {
	return s.engine.do(ctx, func(b *batch) error { return b.tx.PutMark(s.markName(), mark) }, store.Need{Marks: []string{s.markName()}})
}

func (s *sink) MessageLimit() int { return s.engine.config.Limits.MessageBytes }
