package soap

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/soap/envelope"
)

// exchange is one call, as a protocol for package http to carry.
type exchange struct {
	*Config
	call partner.Call
	// operation is nil if no WSDL describes it.
	operation *envelope.Operation
	// to is the call's endpoint reference, if it has one.
	to envelope.Reference
}

func (x *exchange) Request(address string) (http.Header, []byte, error) {
	action, own := x.Actions[x.call.Operation]
	wsaAction := action
	if x.operation != nil && !own {
		action, wsaAction = x.operation.SOAPAction, x.operation.Input.Action
	}
	addressing := x.addressing(address, cmp.Or(wsaAction, action, "urn:"+x.call.Operation))
	if addressing.Namespace != "" && action != "" {
		action = addressing.Action // WS-Addressing lets the two differ only if this one is empty
	}
	header := x.Version.RequestHeader(action)
	if x.operation != nil {
		body, err := envelope.Write(x.Version, addressing, x.operation.Input, x.call.Message)
		return header, body, err
	}
	content, isXML := x.call.Message.(*xmltree.Node)
	if !isXML && x.call.Message != nil {
		return nil, nil, fmt.Errorf("the partner has no portType, so it must be XML, as $xml makes, and not %s", expr.TypeName(x.call.Message))
	}
	return header, envelope.WriteContent(x.Version, addressing, content), nil
}

func (x *exchange) addressing(address, action string) envelope.Addressing {
	wanted := x.call.ReplyTo != "" || len(x.to.Parameters) > 0
	if x.Addressing != nil {
		wanted = *x.Addressing
	}
	if !wanted {
		return envelope.Addressing{}
	}
	a := envelope.Addressing{
		Namespace: cmp.Or(x.to.Namespace, envelope.WSA), To: address, Action: action, MessageID: messageID(x.call.Key), Parameters: x.to.Parameters,
	}
	a.ReplyTo.Address = x.call.ReplyTo
	// A server sends a request's response to its ReplyTo, and this one is awaited here.
	if x.operation != nil && x.operation.Output != nil {
		a.From.Address, a.ReplyTo.Address = x.call.ReplyTo, envelope.Anonymous(a.Namespace)
	}
	return a
}

// messageID makes a UUID (RFC 9562, version 8) of an idempotency key, so that every attempt is the same message.
func messageID(key string) string {
	id := sha256.Sum256([]byte(key))
	id[6], id[8] = id[6]&0x0f|0x80, id[8]&0x3f|0x80
	return fmt.Sprintf("urn:uuid:%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])
}

func (x *exchange) OneWay(status int) bool {
	if x.operation == nil {
		return status == http.StatusAccepted
	}
	return x.operation.Output == nil
}

func (x *exchange) Fault(response *xmltree.Node) *expr.Fault {
	e, unread := envelope.Read(response)
	if unread != nil {
		return nil
	}
	if x.operation == nil {
		return e.Raised(nil)
	}
	return e.Raised(x.operation.Faults)
}

func (x *exchange) Answer(response *xmltree.Node) (expr.Value, error) {
	switch {
	case response == nil && x.operation == nil:
		return nil, nil
	case response == nil:
		return nil, errors.New("it is empty, and the operation has an output")
	}
	answer, fault := x.read(response)
	if fault != nil {
		return nil, errors.New(fault.Reason)
	}
	return answer, nil
}

func (x *exchange) read(response *xmltree.Node) (expr.Value, *envelope.Fault) {
	e, fault := envelope.Read(response)
	if fault != nil {
		return nil, fault
	}
	var output envelope.Layout
	if x.operation != nil {
		output = *x.operation.Output
	}
	if fault := e.Understand(output); fault != nil {
		return nil, fault
	}
	if x.operation != nil {
		return e.Message(output)
	}
	content, fault := e.Content()
	if content == nil {
		return nil, fault
	}
	return content, nil
}
