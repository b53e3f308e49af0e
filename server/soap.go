package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/partner/soap/envelope"
	"github.com/segno/segno/server/api"
)

const soapPath = "/soap/{process}/{service}"

// soapCall is a SOAP request, as far as it has been read.
type soapCall struct {
	*exchange
	version    envelope.Version
	soapAction string
	envelope   *envelope.Envelope
	addressing envelope.Addressing

	process   *segno.Process
	service   *dsl.Service
	operation *envelope.Operation
}

// soap answers with an envelope, whatever goes wrong.
func (s *server) soap(x *exchange) error {
	c := &soapCall{exchange: x}
	c.version, c.soapAction = envelope.Announced(x.request.Header)
	switch fault, err := s.deliver(c); {
	case err != nil:
		c.fail(s.explain(x, route{method: http.MethodPost, path: soapPath}, err))
	case fault != nil:
		c.fault(fault)
	}
	return nil
}

func (s *server) deliver(c *soapCall) (_ *envelope.Fault, err error) {
	if err := s.findService(c.exchange, func(*segno.Process, *dsl.Service) (bool, error) { return true, nil }); err != nil {
		return nil, err
	}
	// Many clients post to the URL that they read the WSDL from.
	if c.query, err = soapQuery(c.request, "instance", "wait", "wsdl"); err != nil {
		return nil, err
	}
	wait, err := c.query.wait(defaultReplyWait)
	if err != nil {
		return nil, err
	}
	options, err := c.addressee()
	if err != nil {
		return nil, err
	}
	if fault, err := c.read(); fault != nil || err != nil {
		return fault, err
	}
	if fault, err := s.dispatch(c); fault != nil || err != nil {
		return fault, err
	}
	message, fault := c.message()
	if fault != nil {
		return fault, nil
	}
	c.key = cmp.Or(c.key, c.addressing.MessageID)
	receipt, err := s.engine.Send(c.traced(), c.process.Name, c.service.Operations[c.operation.Name].Name, message, append(options, c.idempotencyKey())...)
	c.identify(receipt.Message, receipt.Instance)
	switch {
	case err != nil:
		return nil, err
	case c.operation.Output != nil:
		return s.respond(c, receipt.Message, wait)
	}
	if fault, err := s.faultOfMicroflow(c.exchange, receipt, wait); err != nil {
		return nil, err
	} else if fault != nil {
		return c.translate(fault), nil
	}
	c.WriteHeader(http.StatusAccepted)
	return nil, nil
}

func (c *soapCall) read() (fault *envelope.Fault, err error) {
	root, err := c.xml()
	if err != nil {
		return nil, err
	}
	if c.envelope, fault = envelope.Read(root); fault != nil {
		return fault, nil
	}
	c.version = c.envelope.Version
	c.addressing, fault = c.envelope.Addressing()
	return fault, nil
}

// dispatch finds the operation: in the current version if it can, else in one that still has live instances.
func (s *server) dispatch(c *soapCall) (refusal *envelope.Fault, _ error) {
	err := s.findService(c.exchange, func(p *segno.Process, service *dsl.Service) (bool, error) {
		port, err := p.Imports.Port(service.PortType, wsdl.Version(c.version))
		if err != nil {
			return false, undescribed(err)
		}
		operation, fault := c.envelope.Choose(bindings.Envelopes(port), c.addressing.Action, c.soapAction)
		if fault == nil && service.Operations[operation.Name] == nil {
			fault = envelope.Faultf(envelope.Sender, "the process never receives the operation %s", operation.Name)
		}
		if fault != nil {
			refusal = cmp.Or(refusal, fault)
			return false, nil
		}
		c.process, c.service, c.operation, refusal = p, service, operation, nil
		return true, nil
	})
	return refusal, err
}

// findService offers each version that has the request's service, the current one first, until one is taken.
func (s *server) findService(x *exchange, take func(*segno.Process, *dsl.Service) (bool, error)) error {
	process, name := x.request.PathValue("process"), x.request.PathValue("service")
	missing := error(failf(http.StatusNotFound, api.NotFound, "no process %.200q with a service %.200q is served", process, name))
	offer := func(p *segno.Process) (bool, error) {
		if p.Services[name] == nil {
			return false, nil
		}
		missing = nil
		return take(p, p.Services[name])
	}
	current := s.engine.Processes()
	if i := slices.IndexFunc(current, func(p *segno.Process) bool { return p.Name == process }); i >= 0 {
		if taken, err := offer(current[i]); taken || err != nil {
			return err
		}
	}
	old, err := s.liveVersions(x.request.Context(), process)
	if err != nil {
		return err
	}
	for _, p := range old {
		if taken, err := offer(p); taken || err != nil {
			return err
		}
	}
	return missing
}

func (s *server) liveVersions(ctx context.Context, process string) (versions []*segno.Process, _ error) {
	counts, err := s.engine.Counts(ctx)
	for _, count := range counts {
		known := slices.ContainsFunc(versions, func(p *segno.Process) bool { return p.Version == count.Version })
		if known || count.Process != process || segno.Status(count.Status).Ended() || count.Instances == 0 {
			continue
		}
		// A version that no longer compiles takes no messages.
		if p, err := s.engine.Version(ctx, count.Version); err == nil {
			versions = append(versions, p)
		} else if errors.Is(err, segno.ErrStore) {
			return nil, err
		}
	}
	return versions, err
}

func undescribed(err error) error {
	return failf(http.StatusInternalServerError, api.Internal, "the service cannot be offered by SOAP: %v", err)
}

func (c *soapCall) message() (map[string]any, *envelope.Fault) {
	if fault := c.envelope.Understand(c.operation.Input); fault != nil {
		return nil, fault
	}
	parts, fault := c.envelope.Message(c.operation.Input)
	if callback := c.addressing.Callback(); fault == nil && callback != nil && c.process.Partners[c.service.Name] != nil {
		parts["$replyTo"] = callback
	}
	return parts, fault
}

func (s *server) respond(c *soapCall, id string, wait time.Duration) (*envelope.Fault, error) {
	reply, fault, err := s.waitForReply(c.exchange, id, wait)
	switch {
	case err != nil:
		return nil, err
	case fault != nil:
		return c.translate(fault), nil
	}
	output := c.operation.Output
	body, err := envelope.Write(c.version, c.addressing.Response(output.Action), *output, reply.Raw())
	if err != nil {
		return envelope.Faultf(envelope.Receiver, "the request was carried out, but its reply does not fit the WSDL: %v", err), nil
	}
	c.answer(http.StatusOK, c.version.ContentType(), body)
	return nil, nil
}
