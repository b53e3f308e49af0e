package http

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

// refusal is the fault for a status other than 2xx.
func (x *exchange) refusal(response *http.Response, raw []byte) error {
	body := failedBody(response, raw)
	if text, ok := body.(string); ok { // servers often mislabel their errors
		parsed, _ := expr.ParseJSON([]byte(text))
		if fields, _ := parsed.(map[string]any); fields["fault"] != nil {
			body = parsed
		}
	}
	fields, _ := body.(map[string]any)
	named, _ := fields["fault"].(string)

	status := response.StatusCode
	message := x.refused(status)
	if said, _ := fields["message"].(string); said != "" && named != "" {
		message = said
	} else if said != "" {
		message += ": " + said
	}

	faultName := faultFor(status)
	switch {
	case x.operation.Faults[status] != "":
		faultName = x.operation.Faults[status]
	case named != "":
		// A catch must match the name, so it is changed as sparingly as an answer.
		faultName = expr.Text(x.secrets.RedactAnswer(named))
	}
	return x.withRetryAfter(x.fault(faultName, message, response, body), response)
}

func (x *exchange) refused(status int) string {
	if x.notFollowed != "" {
		return answered(x.name(), status) + "; the redirect was not followed, because " + x.notFollowed
	}
	return answered(x.name(), status)
}

func failedBody(response *http.Response, raw []byte) expr.Value {
	body, err := parseBody(response.Header.Get("Content-Type"), raw)
	if err != nil {
		return looseText(raw)
	}
	return body
}

func answered(who string, status int) string {
	return strings.TrimSpace(fmt.Sprintf("%s answered %d %s", who, status, http.StatusText(status)))
}

// faultFor names the fault for a status that nobody has given a name.
func faultFor(status int) string {
	if status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status/100 == 5 {
		return expr.Unavailable
	}
	return expr.Rejected
}

func (x *exchange) withRetryAfter(fault *expr.Fault, response *http.Response) error {
	if wait := retryAfter(response.Header, x.now()); wait > 0 {
		return &partner.RetryAfter{Fault: fault, Wait: wait}
	}
	return fault
}

// fault makes a fault with a response as its data. A partner may repeat what it was sent, secrets too.
func (x *exchange) fault(name, message string, response *http.Response, body expr.Value) *expr.Fault {
	headers := make(map[string]any, len(response.Header))
	for key, values := range response.Header {
		headers[strings.ToLower(key)] = strings.ToValidUTF8(strings.Join(values, ", "), "\uFFFD")
	}
	return &expr.Fault{Name: name, Message: x.secrets.Redact(message), Data: map[string]any{
		"status":  response.StatusCode,
		"headers": x.secrets.RedactValue(headers),
		"body":    x.secrets.RedactValue(body),
	}}
}

// retryAfter reads the header of that name: seconds, or a date. A date is measured from the response's own
// if it has one, so the two clocks need not agree.
func retryAfter(header http.Header, now time.Time) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(min(seconds, uint64(math.MaxInt64/time.Second))) * time.Second
	}
	until, err := http.ParseTime(text)
	if err != nil {
		return 0
	}
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		now = date
	}
	return until.Sub(now)
}

// noAnswer is the error of a call that got no whole answer.
func (x *exchange) noAnswer(ctx context.Context, who string, at *url.URL, err error) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return expr.Faultf(expr.Timeout, "%s did not answer in time", who)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	hidden := x.secrets.Hides(at.Host)
	if !hidden {
		who += " at " + at.Scheme + "://" + at.Host
	}
	return expr.Faultf(expr.Unavailable, "no answer from %s: %s", who, x.cause(err, hidden))
}

// cause words a network error without the URL, names and addresses that Go puts in it.
func (x *exchange) cause(err error, hostHidden bool) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "its host name cannot be resolved"
	}
	if system, ok := errors.AsType[*os.SyscallError](err); ok {
		return system.Err.Error()
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the connection was closed early"
	}
	if alert, ok := errors.AsType[*net.OpError](err); ok && alert.Op == "remote error" {
		return "it refused the connection: " + alert.Err.Error()
	}
	if hostHidden {
		if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			return "its TLS certificate is not trusted, has expired or is for another host"
		}
		return "the connection failed"
	}
	return x.secrets.Redact(err.Error())
}

// now is by the engine's clock, if the call has that.
func (x *exchange) now() time.Time {
	if x.call.Time.IsZero() {
		return time.Now()
	}
	return x.call.Time
}
