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
func (p *Partner) refusal(call partner.Call, response *http.Response, raw []byte) error {
	body, err := parseBody(response.Header.Get("Content-Type"), raw)
	if err != nil {
		body = looseText(raw)
	}
	fields, _ := body.(map[string]any)
	named, _ := fields["fault"].(string)

	status := response.StatusCode
	message := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", name(call), status, http.StatusText(status))) + p.whyNotFollowed(response)
	if said, _ := fields["message"].(string); said != "" && named != "" {
		message = said
	} else if said != "" {
		message += ": " + said
	}

	faultName := expr.Rejected
	switch {
	case p.faults[status] != "":
		faultName = p.faults[status]
	case named != "":
		faultName = p.secrets.Redact(named)
	case status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status/100 == 5:
		faultName = expr.Unavailable
	}
	fault := p.fault(faultName, message, response, body)
	if wait := retryAfter(response.Header, call.Time); wait > 0 {
		return &partner.RetryAfter{Fault: fault, Wait: wait}
	}
	return fault
}

// fault makes a fault with a response as its data. A partner may repeat what it was sent, secrets too.
func (p *Partner) fault(name, message string, response *http.Response, body expr.Value) *expr.Fault {
	headers := make(map[string]any, len(response.Header))
	for key, values := range response.Header {
		headers[strings.ToLower(key)] = strings.ToValidUTF8(strings.Join(values, ", "), "\uFFFD")
	}
	return &expr.Fault{Name: name, Message: p.secrets.Redact(message), Data: map[string]any{
		"status":  response.StatusCode,
		"headers": p.secrets.RedactValue(headers),
		"body":    p.secrets.RedactValue(body),
	}}
}

// whyNotFollowed explains a redirect that was left as the answer.
func (p *Partner) whyNotFollowed(response *http.Response) string {
	location, err := response.Location()
	switch status := response.StatusCode; {
	case status/100 != 3 || err != nil:
		return ""
	case !sameOrigin(location, p.base):
		return "; the redirect was not followed, because it leaves the binding's origin"
	case status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect:
		return fmt.Sprintf("; the redirect was not followed, because %d came before it", maxRedirects)
	}
	return "; the redirect was not followed, because it would turn the POST into a GET"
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
func (p *Partner) noAnswer(ctx context.Context, call partner.Call, err error) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return expr.Faultf(expr.Timeout, "%s did not answer in time", name(call))
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return expr.Faultf(expr.Unavailable, "no answer from %s%s: %s", name(call), p.address, p.cause(err))
}

// cause words a network error without the URL, names and addresses that Go puts in it.
func (p *Partner) cause(err error) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "its host name cannot be resolved"
	}
	if system, ok := errors.AsType[*os.SyscallError](err); ok {
		return system.Err.Error()
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the connection was closed early"
	}
	if p.address == "" {
		if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			return "its TLS certificate is not trusted, has expired or is for another host"
		}
		return "the connection failed"
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return p.secrets.Redact(err.Error())
}
