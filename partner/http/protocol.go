package http

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"mime"
	"net/http"
	"net/url"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/partner"
)

// Protocol is one call in a protocol that travels as XML over HTTP, as SOAP does.
type Protocol interface {
	// Request returns the request to an address. The address shows no credentials.
	Request(address string) (header http.Header, body []byte, err error)
	// OneWay says whether a status of 2xx is all the answer that is needed.
	OneWay(status int) bool
	// Fault returns the fault that a response holds, whatever its status, or nil.
	Fault(response *xmltree.Node) *expr.Fault
	// Answer reads a response of 2xx that holds no fault. It is given nil for an empty one.
	Answer(response *xmltree.Node) (expr.Value, error)
}

// Carry is Call for another protocol, whose every operation is a POST to the base itself, or to the call's At.
func (p *Partner) Carry(ctx context.Context, call partner.Call, protocol Protocol) (expr.Value, error) {
	x := p.exchange(call)
	x.carried = true
	r, err := x.request(ctx, func(r *request) error { return x.load(r, protocol) })
	if err != nil {
		return nil, err
	}
	response, err := x.authorize(ctx, r)
	if err != nil {
		return nil, err
	}
	status := response.StatusCode
	if status/100 == 2 && protocol.OneWay(status) {
		discard(response)
		return nil, nil
	}
	defer response.Body.Close()
	body, err := readBody(response, call.AnswerLimit)
	root, notXML := parseCarried(response.Header.Get("Content-Type"), body)
	if root != nil {
		if fault := protocol.Fault(root); fault != nil {
			// A catch must match the name, so it is changed as sparingly as an answer.
			return nil, x.withRetryAfter(&expr.Fault{
				Name: expr.Text(x.secrets.RedactAnswer(fault.Name)), Message: x.secrets.Redact(fault.Message), Data: x.secrets.RedactValue(fault.Data),
			}, response)
		}
	}
	if status/100 != 2 {
		return nil, x.withRetryAfter(x.fault(faultFor(status), x.refused(status), response, failedBody(response, body)), response)
	}
	return x.answer(ctx, response, body, err, func() (expr.Value, error) {
		if notXML != nil {
			return nil, notXML
		}
		return protocol.Answer(root)
	})
}

func (x *exchange) load(r *request, protocol Protocol) error {
	address := x.call.At
	if address == "" {
		address = (&url.URL{Scheme: x.base.Scheme, Host: x.base.Host, Path: x.base.Path, RawPath: x.base.RawPath}).String()
	}
	header, body, err := protocol.Request(address)
	if err != nil {
		return err
	}
	if err := x.setHeaders(r); err != nil {
		return err
	}
	// The binding's own headers win, however they are spelt.
	maps.DeleteFunc(header, func(name string, _ []string) bool { return r.header.Get(name)+r.private.Get(name) != "" })
	for name, values := range header {
		if !isHeaderValue(values[0]) {
			return errors.New("the header " + name + " cannot hold a line break or a control character")
		}
	}
	maps.Copy(r.header, header)
	r.body = body
	return nil
}

// parseCarried does not go by the media type, which servers often get wrong. It returns nil for an empty body.
func parseCarried(contentType string, body []byte) (*xmltree.Node, error) {
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	switch {
	case len(bytes.TrimSpace(body)) == 0:
		return nil, nil
	case mediaType == "multipart/related":
		return nil, errors.New("it has attachments (multipart/related), which are not supported")
	}
	root, err := parseXML(body, parameters["charset"])
	if err != nil && mediaType == "text/html" {
		return nil, errors.New("it is an HTML page")
	}
	return root, err
}

// HasURL says whether the partner has a base.
func (p *Partner) HasURL() bool { return p.base.Host != "" }

// Allows says whether a call's At may be the base of another partner.
func (p *Partner) Allows(other *Partner) bool {
	_, to := p.locate(other.base)
	return other.HasURL() && to != nil
}
