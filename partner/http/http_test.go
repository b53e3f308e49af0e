package http

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/partner"
)

var pay = partner.Call{Partner: "bank", Operation: "pay", Key: "k1", Message: map[string]any{"a": 1}, AnswerLimit: 1000}

func listen(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func dial(t *testing.T, c Config) *Partner {
	t.Helper()
	p, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return p
}

func header(name, value string) Options {
	return Options{Headers: []Header{{Name: name, Parts: []*expr.Template{expr.Constant(value)}}}}
}

// answering is a handler with a fixed answer; header is names and values in turn.
func answering(status int, contentType, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// outcome writes what a call gave: a fault's name, XML, or JSON.
func outcome(value expr.Value, err error) string {
	if err != nil {
		return expr.AsFault(err, "no fault").Name
	}
	if element, ok := value.(*xmltree.Node); ok {
		return element.String()
	}
	return string(expr.JSON(value))
}

func TestRequest(t *testing.T) {
	base := listen(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprint(w, strings.Join([]string{r.Method, r.RequestURI, r.Header.Get("Content-Type"), r.Header.Get("Idempotency-Key"), user + password + r.Header.Get("X-A"), string(body)}, "|"))
	})
	element, _ := xmltree.ParseText("<a>é</a>")
	amount, _ := expr.ParseNumber("10.50")
	for _, c := range []struct {
		config Config
		call   partner.Call
		want   string
	}{
		{Config{URL: base}, pay, `POST|/pay|application/json|k1||{"a":1}`},
		{Config{URL: base + "/a%2Fb/?v=1"}, partner.Call{Operation: "x/../y?z #é", Key: "é 1\n", Message: amount},
			`POST|/a%2Fb/x%2F..%2Fy%3Fz%20%23%C3%A9?v=1|application/json|%C3%A9%201%0A||10.50`},
		{Config{URL: base, Options: header("x-a", "b")}, partner.Call{Operation: "pay", Message: element}, `POST|/pay|application/xml; charset=utf-8||b|<a>é</a>`},
		{Config{URL: strings.Replace(base, "//", "//ann:p%40ss@", 1), Options: header("content-type", "text/json")}, partner.Call{Operation: "pay"}, `POST|/pay|text/json||annp@ss|null`},
	} {
		if got, err := dial(t, c.config).Call(t.Context(), c.call); got != c.want {
			t.Errorf("got %v, %v\nwant %s", got, err, c.want)
		}
	}
	if got := outcome(dial(t, Config{URL: base}).Call(t.Context(), partner.Call{Operation: ".."})); got != expr.Rejected {
		t.Errorf("the operation ..: got %s", got)
	}
}

func TestAnswers(t *testing.T) {
	zipped := func(text string) string {
		var b bytes.Buffer
		w := gzip.NewWriter(&b)
		_, _ = io.WriteString(w, text)
		w.Close()
		return b.String()
	}
	for i, c := range []struct {
		handler http.HandlerFunc
		want    string
	}{
		{answering(200, "application/json", `{"n": 12345678901234567890.10}`), `{"n":12345678901234567890.10}`},
		{answering(201, "Application/Problem+JSON; charset=UTF-8", "\uFEFF[1]"), `[1]`},
		{answering(200, "application/json; charset=iso-8859-1", "\"caf\xe9\""), `"café"`},
		{answering(200, "application/json; charset", "1"), `1`},
		{answering(200, "text/xml; charset=iso-8859-1", "<?xml version='1.0' encoding='utf-8'?><a>\xe9</a>"), `<a>é</a>`},
		{answering(200, "application/soap+xml", "<?xml version='1.0' encoding='iso-8859-1'?><a>\xe9</a>"), `<a>é</a>`},
		{answering(200, "application/xml; charset=utf-16", "\xfe\xff\x00<\x00a\x00>\x00\xe9\x00<\x00/\x00a\x00>"), `<a>é</a>`},
		{answering(200, "text/plain", `{"a": 1}`), `"{\"a\": 1}"`},
		{answering(200, "text/csv; charset=windows-1252", "\x80"), `"€"`},
		{answering(200, "", "ok"), `"ok"`},
		{answering(200, "", `{"a": 1}`), `{"a":1}`},
		{answering(200, "", "<a>1</a>"), `<a>1</a>`},
		{answering(200, "", "<a>"), `"<a>"`},
		{answering(200, "", "{a"), `"{a"`},
		{answering(204, "application/json", ""), `null`},
		{answering(200, "application/xml", "\n"), `null`},
		{answering(200, "text/plain", zipped("ok"), "Content-Encoding", "gzip"), `"ok"`},
		{answering(200, "text/plain", strings.Repeat("x", 1000)), `"` + strings.Repeat("x", 1000) + `"`},

		{answering(200, "text/plain", strings.Repeat("x", 1001)), expr.InvalidMessage},
		{answering(200, "text/plain", zipped(strings.Repeat("x", 100_000)), "Content-Encoding", "gzip"), expr.InvalidMessage},
		{answering(200, "text/plain", "this is not gzip", "Content-Encoding", "gzip"), expr.InvalidMessage},
		{answering(200, "application/json", `{"a":`), expr.InvalidMessage},
		{answering(200, "application/xml", `<a>`), expr.InvalidMessage},
		{answering(200, "application/xml", `<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>`), expr.InvalidMessage},
		{answering(200, "image/png", "\x89PNG"), expr.InvalidMessage},
		{answering(200, "text/plain; charset=unheard-of", "a"), expr.InvalidMessage},
		{answering(200, "application/json", "12", "Content-Length", "3"), expr.Unavailable},
	} {
		if got := outcome(dial(t, Config{URL: listen(t, c.handler)}).Call(t.Context(), pay)); got != c.want {
			t.Errorf("answer %d: got %.80s, want %.80s", i, got, c.want)
		}
	}
}

func TestRedirects(t *testing.T) {
	elsewhere := listen(t, func(http.ResponseWriter, *http.Request) { t.Error("a call left the origin") })
	for _, c := range []struct {
		status   int
		to, want string
	}{
		{307, "/new", `POST k1 token {"a":1}`},
		{308, "new", `POST k1 token {"a":1}`},
		{301, "/new", `POST k1 token {"a":1}`},
		{302, "/new", `POST k1 token {"a":1}`},
		{303, "/new", "GET k1 token "},
		{303, "/moved", "GET k1 token "},
		{302, elsewhere, "leaves the binding's origin"},
		{303, elsewhere, "leaves the binding's origin"},
		{307, elsewhere, "leaves the binding's origin"},
		{307, "/pay", "10 came before it"},
	} {
		base := listen(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/pay" {
				http.Redirect(w, r, c.to, c.status)
				return
			}
			if r.URL.Path == "/moved" {
				http.Redirect(w, r, "/new", http.StatusTemporaryRedirect)
				return
			}
			body, _ := io.ReadAll(r.Body)
			if kind := r.Header.Get("Content-Type"); (kind == "") != (len(body) == 0) {
				t.Errorf("%d: the body %q has the type %q", c.status, body, kind)
			}
			fmt.Fprint(w, r.Method, " ", r.Header.Get("Idempotency-Key"), " ", r.Header.Get("Authorization"), " ", string(body))
		})
		got, err := dial(t, Config{URL: base, Options: header("Authorization", "token")}).Call(t.Context(), pay)
		if got != c.want && (outcome(got, err) != expr.Rejected || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%d to %s: got %v, %v", c.status, c.to, got, err)
		}
	}
}

func TestConnectionsAreReused(t *testing.T) {
	var arrived sync.WaitGroup
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		arrived.Done()
		arrived.Wait()
		_, _ = io.WriteString(w, "ok")
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	p := dial(t, Config{URL: server.URL})
	for range 3 {
		var calls sync.WaitGroup
		arrived.Add(64)
		for range 64 {
			calls.Go(func() {
				if got, err := p.Call(t.Context(), pay); got != "ok" {
					t.Errorf("got %v, %v", got, err)
				}
			})
		}
		calls.Wait()
	}
	// net/http gives up a connection whose writer is not heard from within 50ms. With no reuse there are about 190.
	if got := connections.Load(); got > 96 {
		t.Errorf("three rounds of 64 calls opened %d connections", got)
	}
}

func TestContextEndsACall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	p := dial(t, Config{URL: listen(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
	})})
	if _, err := p.Call(ctx, pay); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	late, stop := context.WithTimeout(t.Context(), 0)
	defer stop()
	if got := outcome(p.Call(late, pay)); got != expr.Timeout {
		t.Errorf("past its deadline: got %s", got)
	}
}
