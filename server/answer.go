package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/server/api"
)

// retryAfter is the seconds after which to repeat a request that got 429 or 503.
const retryAfter = "1"

// failure is an error as the client is told it.
type failure struct {
	status int
	body   api.Error
}

func (f *failure) Error() string { return f.body.Error() }

func failf(status int, name, format string, args ...any) *failure {
	return &failure{status, api.Error{Name: name, Message: fmt.Sprintf(format, args...)}}
}

var errInternal = failf(http.StatusInternalServerError, api.Internal, "the server failed; its log has the cause")

// refusals has the status of each reason for refusing a message.
var refusals = map[string]int{
	api.InvalidMessage: http.StatusBadRequest,
	api.NoInstance:     http.StatusNotFound,
	api.Duplicate:      http.StatusConflict,
}

// explain returns a failure for any error. What a store says stays in the log, as it has paths and addresses.
func (s *server) explain(x *exchange, route route, err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	fault, isFault := errors.AsType[*segno.Fault](err)
	switch {
	case errors.Is(err, segno.ErrStore):
		s.config.Logger.Warn("the store failed a request", "route", route.name(), "error", err)
		return unavailable("the store failed, so this may or may not have been done; it is safe to repeat with the same Idempotency-Key")
	case errors.Is(err, segno.ErrNotValidated):
		s.config.Logger.Warn("a message could not be validated", "route", route.name(), "error", err)
		return unavailable("the message could not be validated against its schema, and was not accepted; send it again later")
	case errors.Is(err, segno.ErrClosed):
		return unavailable("the server is shutting down")
	case errors.Is(err, segno.ErrNotFound):
		return failf(http.StatusNotFound, api.NotFound, "%v", err)
	case errors.Is(err, segno.ErrNotAllowed):
		return failf(http.StatusConflict, api.NotAllowed, "%v", err)
	case errors.Is(err, segno.ErrTooManyHeld):
		return failf(http.StatusTooManyRequests, api.TooManyHeld, "%v", err)
	case isFault && refusals[fault.Name] != 0:
		return failf(refusals[fault.Name], fault.Name, "%s", fault.Message)
	case x.request.Context().Err() != nil:
		return unavailable("the request was cancelled")
	}
	s.config.Logger.Error("a request failed", "route", route.name(), "error", err)
	return errInternal
}

func unavailable(message string) *failure {
	return failf(http.StatusServiceUnavailable, api.Unavailable, "%s", message)
}

func (s *server) fail(x *exchange, route route, err error) {
	f := s.explain(x, route, err)
	x.adviseRetry(f)
	body := f.body
	if f.status >= http.StatusInternalServerError {
		body.ID = x.Header().Get(api.HeaderMessage)
	}
	_ = x.json(f.status, body) // it is all text, which always encodes
}

func (x *exchange) adviseRetry(f *failure) {
	if f.status == http.StatusServiceUnavailable || f.status == http.StatusTooManyRequests {
		x.Header().Set("Retry-After", retryAfter)
	}
}

// json answers with a value. After an error it has written nothing.
func (x *exchange) json(status int, body any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(body); err != nil {
		return err
	}
	x.answer(status, "application/json", text.Bytes())
	return nil
}

// reply answers with a process's own value.
func (x *exchange) reply(value segno.Value) {
	if element, ok := value.Raw().(*xmltree.Node); ok {
		x.answer(http.StatusOK, "application/xml; charset=utf-8", []byte(element.String()+"\n"))
		return
	}
	x.answer(http.StatusOK, "application/json", append(expr.JSON(value.Raw()), '\n'))
}

func (x *exchange) answer(status int, contentType string, body []byte) {
	x.Header().Set("Content-Type", contentType)
	x.Header().Set("Content-Length", strconv.Itoa(len(body)))
	x.WriteHeader(status)
	_, _ = x.Write(body) // it fails only if nobody is left to tell
}

// optional leaves out a null.
func optional(value expr.Value) json.RawMessage {
	if value == nil {
		return nil
	}
	return expr.JSON(value)
}

// nullable makes null of an empty text.
func nullable(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
