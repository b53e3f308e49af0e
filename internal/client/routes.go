package client

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/server/api"
)

// Delivery is a message, or the input of a start.
type Delivery struct {
	Process, Operation string
	// Instance addresses a message to one.
	Instance string
	Body     segno.Value
	// Key is the idempotency key, which makes it safe to try again.
	Key string
	// Wait is how long to wait for the reply, or for the instance's end.
	Wait time.Duration
}

func (d Delivery) request(path ...string) request {
	r := request{
		method: http.MethodPost, path: path, query: url.Values{"instance": {d.Instance}, "wait": {expr.Duration{Clock: d.Wait}.String()}},
		body: []byte(d.Body.String()), contentType: "application/json", key: d.Key, wait: d.Wait,
	}
	if _, isXML := d.Body.Raw().(*xmltree.Node); isXML {
		r.contentType = "application/xml"
	}
	return r
}

// Start starts an instance.
func (c *Client) Start(ctx context.Context, d Delivery) (Answer[api.Instance], error) {
	return ask[api.Instance](ctx, c, d.request("processes", d.Process, "instances"))
}

// Sent is what came of a message: a Receipt if it is one-way, else a Fault, or with neither a reply.
type Sent struct {
	Receipt *api.Receipt
	Fault   *api.Fault
	// Body is the answer as it came, which is JSON unless it is a reply in XML.
	Body  []byte
	IsXML bool
}

// Send sends a message.
func (c *Client) Send(ctx context.Context, d Delivery) (Sent, error) {
	a, err := c.do(ctx, d.request("processes", d.Process, "operations", d.Operation))
	if err != nil {
		return Sent{}, err
	}
	sent := Sent{Body: a.body, IsXML: strings.Contains(a.header.Get("Content-Type"), "xml")}
	switch {
	case a.status == http.StatusAccepted:
		receipt, err := decode[api.Receipt](c, a.body)
		sent.Receipt = &receipt.Value
		return sent, err
	case a.status == http.StatusUnprocessableEntity:
		fault, err := decode[api.Fault](c, a.body)
		sent.Fault = &fault.Value
		return sent, err
	case a.header.Get(api.HeaderMessage) == "":
		return Sent{}, c.foreign("its answer names no message")
	}
	return sent, nil
}

// Instance looks an instance up.
func (c *Client) Instance(ctx context.Context, id string) (Answer[api.Instance], error) {
	return ask[api.Instance](ctx, c, request{method: http.MethodGet, path: []string{"instances", id}})
}

// Command gives an instance an operator's command, and returns the instance as that leaves it.
func (c *Client) Command(ctx context.Context, id, command string) (Answer[api.Instance], error) {
	return ask[api.Instance](ctx, c, request{method: http.MethodPost, path: []string{"instances", id, command}})
}

// Message looks a message up.
func (c *Client) Message(ctx context.Context, id string) (Answer[api.Message], error) {
	return ask[api.Message](ctx, c, request{method: http.MethodGet, path: []string{"messages", id}})
}

// Resend sends a dead message again.
func (c *Client) Resend(ctx context.Context, id string) (Answer[api.Receipt], error) {
	return ask[api.Receipt](ctx, c, request{method: http.MethodPost, path: []string{"messages", id, "resend"}})
}
