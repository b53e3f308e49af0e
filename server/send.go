package server

import (
	"cmp"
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
	options, err := x.addressee()
	if err != nil {
		return err
	}
	message, err := x.value()
	if err != nil {
		return err
	}
	receipt, err := s.engine.Send(x.traced(), x.request.PathValue("process"), x.request.PathValue("operation"), message, append(options, x.idempotencyKey())...)
	x.identify(receipt.Message, receipt.Instance)
	switch {
	case err != nil:
		return err
	case receipt.Request:
		return s.awaitReply(x, receipt.Message, wait)
	}
	switch fault, err := s.faultOfMicroflow(x, receipt, wait); {
	case err != nil:
		return err
	case fault != nil:
		return x.faulted(fault)
	}
	return x.accepted(receipt)
}

// publish shares its path with a message's, whose parameter is called id.
func (s *server) publish(x *exchange) error {
	message, err := x.value()
	if err != nil {
		return err
	}
	published, err := s.engine.Publish(x.traced(), x.request.PathValue("id"), message, x.idempotencyKey())
	if err != nil {
		return err
	}
	answer := api.Publication{Receipts: make([]api.Copy, len(published.Copies)), Dead: published.Dead}
	for i, c := range published.Copies {
		answer.Receipts[i] = api.Copy{Process: c.Process, Receipt: receiptOf(c.Receipt)}
		fault, err := s.faultOfMicroflow(x, c.Receipt, 0)
		if err != nil {
			return err
		}
		if fault = cmp.Or(fault, c.Reason); fault != nil {
			answer.Receipts[i].Fault, answer.Receipts[i].Reason = fault.Name, fault.Message
		}
	}
	return x.json(http.StatusAccepted, answer)
}

// addressee returns the option for the instance that the query names, if it names one.
func (x *exchange) addressee() ([]segno.Option, error) {
	switch id, addressed := x.query["instance"]; {
	case !addressed:
		return nil, nil
	case id == "": // an unset shell variable must not send the message to some other instance
		return nil, x.query.invalid("instance", "the id of an instance")
	default:
		return []segno.Option{segno.To(id)}, nil
	}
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
	if s.isMicroflow(process) {
		in, err := s.awaitMicroflow(x, id, wait)
		if err != nil {
			return err
		}
		described := instanceOf(in)
		described.Microflow = true
		return x.json(http.StatusCreated, described)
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
	reply, fault, err := s.waitForReply(x, id, wait)
	switch {
	case err != nil:
		return err
	case fault != nil:
		return x.faulted(fault)
	}
	x.reply(reply)
	return nil
}

func (x *exchange) faulted(fault *segno.Fault) error {
	return x.json(http.StatusUnprocessableEntity, api.Fault{Name: fault.Name, Message: fault.Message, Data: expr.JSON(fault.Data)})
}

// waitForReply returns the process's answer, a value or a fault. A refusal is an error.
func (s *server) waitForReply(x *exchange, id string, wait time.Duration) (segno.Value, *segno.Fault, error) {
	ctx, stop := s.waiting(x, wait)
	defer stop()
	reply, err := s.engine.Reply(ctx, id)
	fault, isFault := errors.AsType[*segno.Fault](err)
	switch {
	case isFault:
		err = s.refusal(x, id, fault)
	case err != nil && ctx.Err() != nil && !errors.Is(err, segno.ErrNotAllowed):
		err = s.noReplyYet(x, id)
	}
	return reply, fault, err
}

// noReplyYet names a way to the reply that is open to this client.
func (s *server) noReplyYet(x *exchange, id string) error {
	if _, err := s.engine.Message(x.request.Context(), id); errors.Is(err, segno.ErrNotFound) {
		return x.microflowStillRuns(x.Header().Get(api.HeaderInstance))
	}
	var remedy string
	switch {
	case x.granted == operators:
		path := "/v1/messages/" + id + "/reply"
		x.Header().Set("Location", path)
		remedy = "GET " + path + " waits for it"
	case x.key != "":
		remedy = "a repeat with the same Idempotency-Key waits for it"
	default:
		remedy = "it has no Idempotency-Key, so a repeat would be another message: send one with each request, and a repeat waits for the reply"
	}
	return failf(http.StatusGatewayTimeout, api.Timeout, "the message %s is accepted and has no reply yet; %s", id, remedy)
}

// refusal returns the fault if it is the refusal of a held request, and nil for a reply with a fault, which may have the same name.
func (s *server) refusal(x *exchange, id string, fault *segno.Fault) error {
	if refusals[fault.Name] == 0 {
		return nil
	}
	message, err := s.engine.Message(x.request.Context(), id)
	if errors.Is(err, segno.ErrNotFound) {
		return nil // A microflow's message is not stored.
	}
	if err == nil && message.Original != "" {
		message, err = s.engine.Message(x.request.Context(), message.Original)
	}
	if err == nil && message.Fate == segno.Refused {
		return fault
	}
	return err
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
	return segno.IdempotencyKey(x.key)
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
	return x.json(http.StatusAccepted, receiptOf(r))
}

func receiptOf(r segno.Receipt) api.Receipt {
	return api.Receipt{Message: r.Message, Instance: nullable(r.Instance), Fate: string(r.Fate)}
}
