// Package client talks to a Segno server through its HTTP API, for the operator commands. Its errors say what to do.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/segno/segno/server/api"
)

// patience is how long a server may take to start its answer, besides the wait that it was asked for.
const patience = time.Minute

// Client is a server's address and token.
type Client struct {
	base  *url.URL
	token string
	http  *http.Client
	// pauses come between the attempts at a request that is safe to repeat.
	pauses []time.Duration
}

// New takes a URL, which may have a path, or HOST:PORT.
func New(server, token string) (*Client, error) {
	if !strings.Contains(server, "://") {
		server = "http://" + server
	}
	base, err := url.Parse(server)
	if err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" || base.RawQuery+base.Fragment != "" {
		return nil, errors.New("the server must be given as a URL, such as http://127.0.0.1:7346")
	}
	return &Client{
		base: base, token: token,
		// A redirect would turn a POST into a GET, whose success would pass for the command's.
		http:   &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		pauses: []time.Duration{250 * time.Millisecond, time.Second, 2 * time.Second, 4 * time.Second},
	}, nil
}

type request struct {
	method string
	// path has the segments after /v1.
	path  []string
	query url.Values

	body             []byte
	contentType, key string
	wait             time.Duration
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

// Answer is a body, both as the server wrote it and decoded.
type Answer[T any] struct {
	Value T
	JSON  json.RawMessage
}

func ask[T any](ctx context.Context, c *Client, r request) (Answer[T], error) {
	a, err := c.do(ctx, r)
	if err != nil {
		return Answer[T]{}, err
	}
	return decode[T](c, a.body)
}

func decode[T any](c *Client, body []byte) (Answer[T], error) {
	a := Answer[T]{JSON: body}
	if err := json.Unmarshal(body, &a.Value); err != nil {
		return Answer[T]{}, c.foreign(fmt.Sprintf("its answer cannot be read (%v)", err))
	}
	return a, nil
}

// do repeats a request that has a key for as long as it is unknown whether that was accepted.
func (c *Client) do(ctx context.Context, r request) (answer, error) {
	address, err := c.address(r)
	if err != nil {
		return answer{}, err
	}
	for attempt := 0; ; attempt++ {
		a, err := c.exchange(ctx, address, r)
		unsure := a.status == http.StatusServiceUnavailable || a.status == http.StatusBadGateway || err != nil && (attempt > 0 || a.status != notSent)
		if err == nil {
			err = c.refusal(a)
		}
		if !unsure || r.key == "" {
			return a, err
		}
		if attempt == len(c.pauses) || ctx.Err() != nil {
			return a, &UnsureError{err}
		}
		select {
		case <-time.After(c.pauses[attempt]):
		case <-ctx.Done():
			return a, &UnsureError{err}
		}
	}
}

func (c *Client) address(r request) (string, error) {
	address := strings.TrimRight(c.base.String(), "/") + "/v1"
	for _, segment := range r.path {
		if strings.Trim(segment, ".") == "" {
			return "", fmt.Errorf("%q is not a name or an id", segment)
		}
		address += "/" + url.PathEscape(segment)
	}
	query := url.Values{}
	for name := range r.query {
		// A search for empty text is still a search.
		if r.query.Get(name) != "" || strings.HasPrefix(name, dataPrefix) {
			query[name] = r.query[name]
		}
	}
	return strings.TrimSuffix(address+"?"+query.Encode(), "?"), nil
}

// notSent is the status of a request that never left.
const notSent = -1

func (c *Client) exchange(ctx context.Context, address string, r request) (answer, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	req, err := http.NewRequestWithContext(ctx, r.method, address, bytes.NewReader(r.body))
	if err != nil {
		return answer{status: notSent}, c.unreachable(err)
	}
	for name, value := range map[string]string{"Content-Type": r.contentType, api.HeaderIdempotencyKey: r.key} {
		if value != "" {
			req.Header.Set(name, value)
		}
	}
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	// max guards against overflow.
	timer := time.AfterFunc(max(r.wait, r.wait+patience), func() { cancel(errors.New("it took too long")) })
	defer timer.Stop()
	response, err := c.http.Do(req)
	if err != nil && !connected.Load() {
		return answer{status: notSent}, c.unreachable(err)
	}
	var body []byte
	if err == nil {
		defer response.Body.Close()
		timer.Stop()
		body, err = io.ReadAll(response.Body)
	}
	if err != nil {
		return answer{}, fmt.Errorf("no answer from %s: %w", c.base.Redacted(), withoutURL(err))
	}
	return answer{response.StatusCode, response.Header, body}, nil
}
