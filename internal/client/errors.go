package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/segno/segno/server/api"
)

// Refusal is an error that the server answered with.
type Refusal struct {
	Answer[api.Error]
	advice string
}

func (r *Refusal) Error() string {
	if r.advice == "" {
		return r.Value.Error()
	}
	return r.Value.Error() + "; " + r.advice
}

// IsOfOne is true if it is about the instance or message that was named, so that another may fare better.
func (r *Refusal) IsOfOne() bool {
	return !slices.Contains([]string{api.Unauthorized, api.Forbidden, api.Unavailable}, r.Value.Name)
}

// UnsureError means that a message or a start may or may not have been accepted.
type UnsureError struct{ error }

func (e *UnsureError) Unwrap() error { return e.error }

// refusal returns nil for a success, and for a reply that is a fault.
func (c *Client) refusal(a answer) error {
	if a.status/100 == 2 || a.status == http.StatusUnprocessableEntity {
		return nil
	}
	r := &Refusal{Answer: Answer[api.Error]{JSON: a.body}}
	if json.Unmarshal(a.body, &r.Value) != nil || r.Value.Name == "" {
		err := c.foreign(fmt.Sprintf("it answered %d %s", a.status, http.StatusText(a.status)))
		if a.status == http.StatusGatewayTimeout {
			return &UnsureError{err}
		}
		return err
	}
	switch name := r.Value.Name; {
	case name == api.Unauthorized && c.token == "":
		r.advice = "set SEGNO_TOKEN to the server's token, or for tasks to a person's"
	case name == api.Unauthorized:
		r.advice = "SEGNO_TOKEN is not the token of " + c.base.Redacted()
	case a.status == http.StatusRequestEntityTooLarge:
		r.advice = "the server raises that with --limit message-size=SIZE"
	case name == api.TooManyHeld:
		r.advice = "see them with 'segno messages --fate held'"
	case name == api.Internal || name == api.Unavailable:
		r.advice = "see the server's log"
	}
	return r
}

func (c *Client) foreign(why string) error {
	return fmt.Errorf("%s does not answer as a Segno server does: %s; check --server or SEGNO_SERVER", c.base.Redacted(), why)
}

func (c *Client) unreachable(err error) error {
	return fmt.Errorf("cannot reach a server at %s: %w\n  start one with 'segno serve', or name it with --server or SEGNO_SERVER", c.base.Redacted(), withoutURL(err))
}

func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
