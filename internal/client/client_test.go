package client

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// scripted answers each request by the next of some handlers, and records their keys.
func scripted(t *testing.T, script ...http.HandlerFunc) (c *Client, keys func() []string) {
	var mu sync.Mutex
	var seen []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		seen = append(seen, r.Header.Get("Idempotency-Key"))
		script[min(len(seen), len(script))-1](w, r)
	}))
	t.Cleanup(server.Close)
	c, err := New(server.URL, "")
	if err != nil {
		t.Fatal(err)
	}
	c.pauses = make([]time.Duration, 2)
	return c, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return seen
	}
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

var (
	full     = answering(503, `{"error": "unavailable", "message": "full"}`)
	delivery = Delivery{Process: "p", Operation: "op", Key: "k"}
)

func TestAnUnsureSendIsRepeatedWithItsKey(t *testing.T) {
	cutOff := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	c, keys := scripted(t, cutOff, full, answering(202, `{"message": "7", "fate": "held"}`))
	sent, err := c.Send(t.Context(), delivery)
	if err != nil || sent.Receipt.Message != "7" || !slices.Equal(keys(), []string{"k", "k", "k"}) {
		t.Errorf("got %+v, %v, after the keys %q", sent, err, keys())
	}
}

func TestOnlyWhatHasAKeyIsRepeated(t *testing.T) {
	c, keys := scripted(t, full)
	if _, err := c.Command(t.Context(), "1", "skip", Repair{}); err == nil || len(keys()) != 1 {
		t.Errorf("got %v, after %d attempts", err, len(keys()))
	}
	_, err := c.Send(t.Context(), delivery)
	if _, unsure := errors.AsType[*UnsureError](err); !unsure || len(keys()) != 4 {
		t.Errorf("got %v, after %d attempts", err, len(keys())-1)
	}
}

func TestAnotherProgramsAnswerIsNoSuccess(t *testing.T) {
	for _, handler := range []http.HandlerFunc{answering(200, "<html>"), answering(200, "{}"), answering(302, ""), answering(404, "nothing here")} {
		c, _ := scripted(t, handler)
		_, ofSend := c.Send(t.Context(), delivery)
		_, ofHistory := c.History(t.Context(), "1")
		for _, err := range []error{ofSend, ofHistory} {
			if err == nil || !strings.Contains(err.Error(), "check --server") {
				t.Errorf("got %v", err)
			}
		}
	}
}

func TestAnEmptyIDNamesNoOtherRoute(t *testing.T) {
	c, keys := scripted(t, full)
	for _, id := range []string{"", ".", ".."} {
		if _, err := c.Instance(t.Context(), id); err == nil || len(keys()) > 0 {
			t.Errorf("%q: got %v, after %d requests", id, err, len(keys()))
		}
	}
}
