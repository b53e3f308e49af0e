package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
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
		key: d.Key, wait: d.Wait,
	}
	r.carry(d.Body)
	return r
}

func (r *request) carry(body segno.Value) {
	if r.body, r.contentType = []byte(body.String()), "application/json"; isXML(body) {
		r.contentType = "application/xml"
	}
}

func isXML(v segno.Value) bool {
	_, is := v.Raw().(*xmltree.Node)
	return is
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
func (c *Client) Command(ctx context.Context, id, command string, repair Repair) (Answer[api.Instance], error) {
	return ask[api.Instance](ctx, c, repair.request("instances", id, command))
}

// commandPage is how many instances one request commands, so that none takes long.
const commandPage = "200"

// CommandAll gives a command to all that are selected. Beside an error, the report has what was done before it.
func (c *Client) CommandAll(ctx context.Context, s Selection, command string, repair Repair, dryRun bool) (api.Report, error) {
	all, r := api.Report{Done: []string{}, Refused: []api.Refusal{}}, repair.request("instances", command)
	r.query = s.query()
	r.query.Set("limit", commandPage)
	r.query.Set("dryRun", strconv.FormatBool(dryRun))
	for {
		page, err := ask[api.Report](ctx, c, r)
		all.Done, all.Refused = append(all.Done, page.Value.Done...), append(all.Refused, page.Value.Refused...)
		if next := page.Value.Next; err != nil || next == "" || next == r.query.Get("after") {
			return all, err
		}
		r.query.Set("after", page.Value.Next)
	}
}

// Repair is what goes with a retry or a skip. The zero Repair is nothing.
type Repair struct {
	Variables map[string]segno.Value
	With      *segno.Value
}

func (repair Repair) request(path ...string) request {
	r := request{method: http.MethodPost, path: path, contentType: "application/json"}
	switch {
	case repair.With != nil && isXML(*repair.With):
		r.carry(*repair.With)
	case repair.With != nil:
		r.body = expr.JSON(map[string]any{"with": repair.With.Raw()})
	case len(repair.Variables) > 0:
		variables := map[string]any{}
		for name, value := range repair.Variables {
			variables[name] = value.Raw()
		}
		r.body = expr.JSON(map[string]any{"variables": variables})
	}
	return r
}

// Publish gives a message to every process that has its operation.
func (c *Client) Publish(ctx context.Context, d Delivery) (Answer[api.Publication], error) {
	r := d.request("messages", d.Operation)
	r.query = nil
	return ask[api.Publication](ctx, c, r)
}

// Message looks a message up.
func (c *Client) Message(ctx context.Context, id string) (Answer[api.Message], error) {
	return ask[api.Message](ctx, c, request{method: http.MethodGet, path: []string{"messages", id}})
}

// Resend sends a dead message again.
func (c *Client) Resend(ctx context.Context, id string) (Answer[api.Receipt], error) {
	return ask[api.Receipt](ctx, c, request{method: http.MethodPost, path: []string{"messages", id, "resend"}})
}
