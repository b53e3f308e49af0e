package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/segno/segno"
	"github.com/segno/segno/server/api"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
)

// rig is a server on the processes of testdata. It holds every answer to the OpenAPI document.
type rig struct {
	*testing.T
	config   Config
	bank     func(context.Context, any) (any, error)
	draining chan struct{}
	disk     *disk
	log      logBook
	engine   *segno.Engine
	server   *server
}

// play runs a test on a clock that moves only when all else is still.
func play(t *testing.T, test func(*rig), changes ...func(*rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(newRig(t, changes...)) })
}

func newRig(t *testing.T, changes ...func(*rig)) *rig {
	r := &rig{T: t, disk: &disk{Store: memory.New()}, draining: make(chan struct{})}
	logger := slog.New(slog.NewTextHandler(&r.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	r.config = Config{Loopback: true, Metrics: NewMetrics(), Logger: logger, Version: "1.2.3", Draining: r.draining}
	r.bank = func(context.Context, any) (any, error) { return "done", nil }
	for _, change := range changes {
		change(r)
	}
	r.begin()
	return r
}

func (r *rig) begin() {
	engine, err := segno.New(segno.Config{
		Processes: r.load("echo", "job", "order"), Store: r.disk, Limits: r.config.Limits, Logger: r.config.Logger, Meter: r.config.Metrics,
		Partners:      segno.Partners{"bank": segno.Func(func(ctx context.Context, m any) (any, error) { return r.bank(ctx, m) })},
		SequentialIDs: true,
	})
	r.must(err)
	r.Cleanup(func() { engine.Close() })
	r.engine, r.server = engine, New(engine, r.config).(*server)
}

func (r *rig) restart() {
	r.must(r.engine.Close())
	r.begin()
}

func (r *rig) load(names ...string) (processes []*segno.Process) {
	for _, name := range names {
		p, err := segno.Load("testdata/" + name + ".yaml")
		r.must(err)
		processes = append(processes, p)
	}
	return processes
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) get(path string, headers ...string) answer {
	r.Helper()
	return r.do(http.MethodGet, path, strings.NewReader(""), headers...)
}

func (r *rig) post(path, body string, headers ...string) answer {
	r.Helper()
	return r.do(http.MethodPost, path, strings.NewReader(body), headers...)
}

// send posts to "PROCESS.OP", which may have a query after it.
func (r *rig) send(to, body string, headers ...string) answer {
	r.Helper()
	return r.post("/v1/processes/"+strings.Replace(to, ".", "/operations/", 1), body, headers...)
}

// do takes headers as "Name: value".
func (r *rig) do(method, path string, body io.Reader, headers ...string) answer {
	r.Helper()
	request := httptest.NewRequest(method, path, body)
	request.Host = "127.0.0.1:7346"
	request.Header.Set("Accept", "application/json")
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			request.Host = value
		} else {
			request.Header.Add(name, value)
		}
	}
	recorder := httptest.NewRecorder()
	r.server.ServeHTTP(recorder, request)
	a := answer{t: r.T, ResponseRecorder: recorder, asked: method + " " + path + " " + strings.Join(headers, "; ")}
	a.header("X-Content-Type-Options", "nosniff").header("Cache-Control", "no-store")
	if err := conforms(request, recorder); err != nil {
		r.Errorf("%s: %d %s is not as the OpenAPI document says: %v", a.asked, a.Code, a.Body, err)
	}
	return a
}

// meanwhile begins a request, and returns once it waits. The function gives its answer.
func meanwhile(request func() answer) func() answer {
	done := make(chan answer, 1)
	go func() { done <- request() }()
	synctest.Wait()
	return func() answer { return <-done }
}

type answer struct {
	*httptest.ResponseRecorder
	t     *testing.T
	asked string
}

// has expects a status, and some texts in the body.
func (a answer) has(status int, texts ...string) answer {
	a.t.Helper()
	if a.Code != status {
		a.t.Errorf("%s: got %d %s, want %d", a.asked, a.Code, a.Body, status)
		return a
	}
	for _, text := range texts {
		if !strings.Contains(a.Body.String(), text) {
			a.t.Errorf("%s: got %s, want %s in it", a.asked, a.Body, text)
		}
	}
	return a
}

func (a answer) is(status int, body string) answer {
	a.t.Helper()
	if a.Code != status || strings.TrimSuffix(a.Body.String(), "\n") != body {
		a.t.Errorf("%s: got %d %s, want %d %s", a.asked, a.Code, a.Body, status, body)
	}
	return a
}

func (a answer) fails(status int, name string, texts ...string) answer {
	a.t.Helper()
	return a.has(status, append(texts, `{"error":"`+name+`","message":"`)...)
}

func (a answer) lacks(text string) answer {
	a.t.Helper()
	if strings.Contains(a.Body.String(), text) {
		a.t.Errorf("%s: got %s, want no %s in it", a.asked, a.Body, text)
	}
	return a
}

func (a answer) header(name, want string) answer {
	a.t.Helper()
	if got := strings.Join(a.Header().Values(name), "; "); got != want {
		a.t.Errorf("%s: %s is %q, want %q", a.asked, name, got, want)
	}
	return a
}

func decoded[T api.History | api.Instances | api.Messages | api.Process](a answer) (body T) {
	a.t.Helper()
	if err := json.Unmarshal(a.has(http.StatusOK).Body.Bytes(), &body); err != nil {
		a.t.Fatal(err)
	}
	return body
}

// disk is a store that can be full, unreadable, or broken enough to panic. As with a real one, a
// transaction that writes nothing needs no room.
type disk struct {
	store.Store
	full, unreadable, panics atomic.Bool
}

var errDisk = errors.New("/var/lib/segno/segno.db: no space left on device")

func (d *disk) View(ctx context.Context, read func(store.Reader) error) error {
	if d.panics.Load() {
		panic("a broken store")
	}
	if d.unreadable.Load() {
		return errDisk
	}
	return d.Store.View(ctx, read)
}

func (d *disk) Update(ctx context.Context, write func(store.Tx) error) error {
	return d.Store.Update(ctx, func(tx store.Tx) error {
		if d.full.Load() {
			tx = fullTx{tx}
		}
		return write(tx)
	})
}

type fullTx struct{ store.Tx }

func (fullTx) PutInstance(store.Instance, store.Change) error { return errDisk }
func (fullTx) PutMessage(store.Message) error                 { return errDisk }
func (fullTx) PutMark(string, string) error                   { return errDisk }

type logBook struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logBook) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *logBook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
