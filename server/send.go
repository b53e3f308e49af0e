package server

import (
	"context"
	"errors"
	"net/http"
	"time"

	"go.opentelemetry.io/otel/propagation"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/server/api"
)

const defaultReplyWait = 30 * time.Second

func (s *server) send(x *exchange) error {
	wait, err := x.query.wait(defaultReplyWait)
	if err != nil {
		return err
	}
	options := []segno.Option{x.idempotencyKey()}
	if id, addressed := x.query["instance"]; addressed {
		// An unset shell variable must not send the message to some other instance.
		if id == "" {
			return x.query.invalid("instance", "the id of an instance")
		}
		options = append(options, segno.To(id))
	}
	message, err := x.value()
	if err != nil {
		return err
	}
	receipt, err := s.engine.Send(x.traced(), x.request.PathValue("process"), x.request.PathValue("operation"), message, options...)
	x.identify(receipt.Message, receipt.Instance)
	switch {
	case err != nil:
		return err
	case receipt.Request:
		return s.awaitReply(x, receipt.Message, wait)
	}
	return x.accepted(receipt)
}

func (s *server) start(x *exchange) error {
	wait, err := x.query.wait(0)
	if err != nil {
		return err
	}
	input, err := x.value()
	if err != nil {
		return err
	}
	process := x.request.PathValue("process")
	id, err := s.engine.Start(x.traced(), process, input, x.idempotencyKey())
	if err != nil {
		return err
	}
	x.Header().Set("Location", "/v1/instances/"+id)
	if err := s.answerInstance(x, http.StatusCreated, id, wait); !errors.Is(err, segno.ErrNotFound) {
		return err
	}
	x.Header().Del("Location")
	return x.json(http.StatusCreated, api.Purged{ID: id, Process: process, Status: api.StatusPurged})
}

func (s *server) fetchReply(x *exchange) error {
	wait, err := x.query.wait(defaultReplyWait)
	if err != nil {
		return err
	}
	message, err := s.engine.Message(x.request.Context(), x.request.PathValue("id"))
	if err != nil {
		return err
	}
	x.identify(message.ID, message.Instance)
	return s.awaitReply(x, message.ID, wait)
}

func (s *server) awaitReply(x *exchange, id string, wait time.Duration) error {
	ctx, stop := s.waiting(x, wait)
	defer stop()
	reply, err := s.engine.Reply(ctx, id)
	fault, isFault := errors.AsType[*segno.Fault](err)
	switch {
	case err == nil:
		x.reply(reply)
		return nil
	case isFault:
		return s.answerFault(x, id, fault)
	case ctx.Err() != nil && !errors.Is(err, segno.ErrNotAllowed):
		return x.noReplyYet(id)
	}
	return err
}

// noReplyYet names a way to the reply that is open to this client.
func (x *exchange) noReplyYet(id string) error {
	var remedy string
	switch {
	case x.granted == operators:
		path := "/v1/messages/" + id + "/reply"
		x.Header().Set("Location", path)
		remedy = "GET " + path + " waits for it"
	case x.request.Header.Get(api.HeaderIdempotencyKey) != "":
		remedy = "a repeat with the same Idempotency-Key waits for it"
	default:
		remedy = "it has no Idempotency-Key, so a repeat would be another message: send one with each request, and a repeat waits for the reply"
	}
	return failf(http.StatusGatewayTimeout, api.Timeout, "the message %s is accepted and has no reply yet; %s", id, remedy)
}

// answerFault tells the refusal of a held request from a reply with a fault, which may have the same name.
func (s *server) answerFault(x *exchange, id string, fault *segno.Fault) error {
	if refusals[fault.Name] != 0 {
		message, err := s.engine.Message(x.request.Context(), id)
		if err == nil && message.Original != "" {
			message, err = s.engine.Message(x.request.Context(), message.Original)
		}
		if err != nil {
			return err
		}
		if message.Fate == segno.Refused {
			return fault
		}
	}
	return x.json(http.StatusUnprocessableEntity, api.Fault{Name: fault.Name, Message: fault.Message, Data: expr.JSON(fault.Data)})
}

// waiting returns a context that ends when the wait has passed, the client has left or the server drains.
func (s *server) waiting(x *exchange, wait time.Duration) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithTimeout(x.request.Context(), wait)
	go func() {
		select {
		case <-s.config.Draining:
			stop()
		case <-ctx.Done():
		}
	}()
	return ctx, stop
}

func (x *exchange) idempotencyKey() segno.Option {
	return segno.IdempotencyKey(x.request.Header.Get(api.HeaderIdempotencyKey))
}

// traced returns the request's context, in the sender's trace.
func (x *exchange) traced() context.Context {
	return propagation.TraceContext{}.Extract(x.request.Context(), propagation.HeaderCarrier(x.request.Header))
}

func (x *exchange) identify(message, instance string) {
	if message != "" {
		x.Header().Set(api.HeaderMessage, message)
	}
	if instance != "" {
		x.Header().Set(api.HeaderInstance, instance)
	}
}

func (x *exchange) accepted(r segno.Receipt) error {
	return x.json(http.StatusAccepted, api.Receipt{Message: r.Message, Instance: nullable(r.Instance), Fate: string(r.Fate)})
}
