package segno

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

// handoversAtOnce is the default concurrency of a process binding. It is high because a request that waits
// for its reply keeps its place, and that reply may need a later call.
const handoversAtOnce = 10_000

// handover is the process binding: a call is a message to another process of the engine. The call's
// idempotency key goes with it, so however often the call is made, the message is handed over once.
type handover struct {
	engine  *Engine
	process string
	// starts is true if the call starts an instance, there being no such operation.
	starts bool
}

func (b *binder) bindProcess(binding *dsl.Binding, process, operation string) (partner.Partner, error) {
	if b.catalog.receiver(process, operation) != nil {
		return &handover{engine: b.Engine, process: process}, nil
	}
	if _, err := b.catalog.startable(process); err == nil && operation == "start" {
		return &handover{engine: b.Engine, process: process, starts: true}, nil
	}
	return nil, fmt.Errorf("%s: %w", binding.Pos, b.catalog.missing(process, operation))
}

func (h *handover) Call(ctx context.Context, call Call) (expr.Value, error) {
	operation := call.Operation
	if h.starts {
		operation = ""
	}
	var receipt Receipt
	err := h.untilStored(ctx, func() (err error) {
		receipt, err = h.engine.submit(ctx, h.process, operation, Value{call.Message}, settings{idempotencyKey: call.Key, lasting: true})
		return err
	})
	if err == nil {
		err = h.awaitMicroflow(ctx, receipt)
	}
	switch {
	case err != nil:
		return nil, err
	case h.starts:
		return map[string]any{"instance": receipt.Instance}, nil
	case !receipt.Request:
		return nil, nil
	}
	var reply Value
	err = h.untilStored(ctx, func() (err error) {
		if receipt.flow != nil {
			reply, err = h.engine.replyOfMicroflow(ctx, receipt.flow)
			return err
		}
		reply, err = h.engine.awaitReply(ctx, receipt.Message, func(request int64) {
			h.park(ctx, func() bool { return h.engine.replies.has(request) })
		})
		return err
	})
	return reply.value, err
}

// publisher is the publish binding. It waits for no reply.
type publisher struct{ handover }

func (p *publisher) Call(ctx context.Context, call Call) (expr.Value, error) {
	var publication Publication
	err := p.untilStored(ctx, func() (err error) {
		publication, err = p.engine.publish(ctx, call.Operation, Value{call.Message}, settings{idempotencyKey: call.Key, lasting: true})
		return err
	})
	for i := 0; i < len(publication.Copies) && err == nil; i++ {
		err = p.awaitMicroflow(ctx, publication.Copies[i].Receipt)
	}
	return nil, err
}

// awaitMicroflow keeps a call open until the microflow that it has started ends, since only the caller's state says that it is to run.
func (h *handover) awaitMicroflow(ctx context.Context, receipt Receipt) error {
	if receipt.flow != nil {
		h.park(ctx, func() bool { return !receipt.flow.hasEnded() })
	}
	return h.engine.awaitMicroflow(ctx, receipt)
}

// untilStored repeats what the store or a validator failed at. That is the engine's trouble, and no fault of the process that calls.
func (h *handover) untilStored(ctx context.Context, try func() error) error {
	for {
		if err := try(); !errors.Is(err, ErrStore) && !errors.Is(err, ErrNotValidated) {
			return err
		}
		select {
		case <-time.After(storePause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// parking is a handover, known by its context, that waits for a reply or a microflow. For as long as it does, it is not work in flight.
type parking struct {
	call  context.Context
	waits func() bool
}

func (h *handover) park(call context.Context, waits func() bool) {
	h.engine.inbox.post(func(p *post) { p.parked = append(p.parked, parking{call, waits}) })
}

func (s *switchboard) park(parked []parking) {
	for _, p := range parked {
		if p.call.Err() == nil {
			s.parkings[p.call] = p.waits
		}
	}
}

// parked counts the handovers that still wait.
func (s *switchboard) parked() (n int) {
	for _, waits := range s.parkings {
		if waits() {
			n++
		}
	}
	return n
}
