package http

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

// issuer is a token endpoint, and an API that takes the tokens numbered from oldest on.
type issuer struct {
	issued, oldest, calls atomic.Int32
	// before, if set, runs first in each request for a token.
	before func(*http.Request)
}

func (i *issuer) partner(t *testing.T, rest string) *Partner {
	tokenURL := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if i.before != nil {
			i.before(r)
		}
		fmt.Fprintf(w, `{"access_token": "access-%d"%s}`, i.issued.Add(1), rest)
	})
	api := listen(t, func(w http.ResponseWriter, r *http.Request) {
		i.calls.Add(1)
		var n int32
		if _, err := fmt.Sscanf(r.Header.Get("Authorization"), "Bearer access-%d", &n); err != nil || n < i.oldest.Load() {
			w.WriteHeader(http.StatusUnauthorized)
		}
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%d %s %s", n, r.Header.Get("Authorization"), body)
	})
	return dial(t, Config{URL: api, OAuth2: &OAuth2{TokenURL: tokenURL, ClientID: "shop", ClientSecret: "hunter2"}})
}

func withToken(n int) string { return fmt.Sprintf(`%d Bearer [redacted] {"a":1}`, n) }

func TestTokenRequest(t *testing.T) {
	for inBody, want := range map[bool]string{
		false: "POST a%3Ab:p%2Bq+r audience=api&grant_type=client_credentials&scope=read+write",
		true:  "POST : audience=api&client_id=a%3Ab&client_secret=p%2Bq+r&grant_type=client_credentials&scope=read+write",
	} {
		tokenURL := listen(t, func(w http.ResponseWriter, r *http.Request) {
			user, password, _ := r.BasicAuth()
			body, _ := io.ReadAll(r.Body)
			if got := fmt.Sprintf("%s %s:%s %s", r.Method, user, password, body); got != want || r.Header.Get("Content-Type") != formType {
				t.Errorf("got %s\nwant %s", got, want)
			}
			_, _ = io.WriteString(w, `{"access_token": "t", "token_type": "bearer"}`)
		})
		p := dial(t, Config{URL: listen(t, answering(200, "", "ok")), OAuth2: &OAuth2{
			TokenURL: tokenURL, ClientID: "a:b", ClientSecret: "p+q r", Scopes: []string{"read", "write"}, Params: map[string]string{"audience": "api"}, InBody: inBody,
		}})
		if got, err := p.Call(t.Context(), pay); got != "ok" {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestATokenIsKeptUntilShortlyBeforeItsEnd(t *testing.T) {
	for rest, renewal := range map[string]time.Duration{`, "expires_in": 3600`: 3570 * time.Second, `, "expires_in": "10"`: 5 * time.Second} {
		p, call := new(issuer).partner(t, rest), pay
		for i, after := range []time.Duration{0, renewal - 1, renewal, renewal + 1} {
			call.Time = time.Unix(0, 0).Add(after)
			if got, err := p.Call(t.Context(), call); got != withToken(1+i/2) {
				t.Errorf("%s, after %v: got %v, %v", rest, after, got, err)
			}
		}
	}
}

func TestARefusedTokenIsReplacedOnce(t *testing.T) {
	var i issuer
	p := i.partner(t, "")
	for _, oldest := range []int{1, 1, 2} {
		i.oldest.Store(int32(oldest))
		var calls sync.WaitGroup
		for range 16 {
			calls.Go(func() {
				if got, err := p.Call(t.Context(), pay); got != withToken(oldest) {
					t.Errorf("got %v, %v, want token %d", got, err, oldest)
				}
			})
		}
		calls.Wait()
	}
	i.oldest.Store(100)
	i.calls.Store(0)
	_, err := p.Call(t.Context(), pay)
	if fault := expr.AsFault(err, ""); fault.Name != expr.Rejected || fault.Data.(map[string]any)["body"] != withToken(3) || i.calls.Load() != 2 {
		t.Errorf("got %v with %s, after %d requests", fault, expr.JSON(fault.Data), i.calls.Load())
	}
}

func TestASlowFetchEndsWithItsCallAlone(t *testing.T) {
	asked := make(chan struct{})
	var slow atomic.Bool
	i := issuer{before: func(r *http.Request) {
		if slow.CompareAndSwap(false, true) {
			_, _ = io.Copy(io.Discard, r.Body)
			close(asked)
			<-r.Context().Done()
			panic(http.ErrAbortHandler)
		}
	}}
	p := i.partner(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	var calls sync.WaitGroup
	calls.Go(func() {
		if _, err := p.Call(ctx, pay); !errors.Is(err, context.Canceled) {
			t.Errorf("the call that fetched: got %v", err)
		}
	})
	<-asked
	calls.Go(func() {
		if got, err := p.Call(t.Context(), pay); got != withToken(1) {
			t.Errorf("a call that could wait: got %v, %v", got, err)
		}
	})
	late, stop := context.WithTimeout(t.Context(), 0)
	defer stop()
	if got := outcome(p.Call(late, pay)); got != expr.Timeout {
		t.Errorf("a call that could not wait: got %s", got)
	}
	cancel()
	calls.Wait()
}

func TestAFailingTokenEndpoint(t *testing.T) {
	api := listen(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was made without a token") })
	dropping := listen(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	json := func(status int, body string, header ...string) string {
		return listen(t, answering(status, "application/json", body, header...))
	}
	for tokenURL, want := range map[string]string{
		dropping: "unavailable: no answer from the token endpoint of bank",
		json(401, `{"error": "invalid_client", "error_description": "not hunter2", "fault": "x"}`): "rejected: the token endpoint of bank answered 401 Unauthorized: invalid_client: not [redacted]",
		json(307, ``, "Location", api):                                "rejected: the token endpoint of bank answered 307",
		json(503, ``, "Retry-After", "7"):                             "7s unavailable: ",
		json(200, `{"access_token": "hunter3`):                        "unavailable: ",
		json(200, `{"access_token": "hunter3\r\nA: b"}`):              "unavailable: ",
		json(200, `{"access_token": "hunter3", "token_type": "mac"}`): "rejected: ",
	} {
		config := Config{URL: api, Options: Options{Faults: map[int]string{401: "declined"}}, OAuth2: &OAuth2{TokenURL: tokenURL, ClientSecret: "hunter2"}}
		_, err := dial(t, config).Call(t.Context(), pay)
		got := fmt.Sprint(err, " ", string(expr.JSON(expr.AsFault(err, "").Data)))
		if later, ok := errors.AsType[*partner.RetryAfter](err); ok {
			got = later.Wait.String() + " " + got
		}
		if !strings.HasPrefix(got, want) || strings.Contains(got, "hunter") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
