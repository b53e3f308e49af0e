// Package server is Segno's HTTP API: it guards each request, hands it to an engine, and writes the answer.
// The bodies are the types of package api, and openapi.yaml describes them.
package server

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"path"
	"runtime/debug"
	"strings"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/server/api"
)

// Config says whom a server admits, and what it reports to.
type Config struct {
	// Token admits to every route. Without one, a Loopback server admits anybody, and any other nobody.
	Token string
	// SendToken admits to sending messages and reading WSDL, and to nothing else.
	SendToken string
	// People, if set, returns those whose tokens admit to their own tasks. It is asked at each request.
	People func() People
	// Loopback is true if the server listens on a loopback address only. It then refuses a foreign Host or Origin.
	Loopback bool
	// PublicURL starts the addresses in a served WSDL. If it is empty, the request's Host does. Its Origin is never foreign.
	PublicURL string
	// Metrics should also be the engine's Meter. If it is nil, /metrics has no counts of what the engine does.
	Metrics *Metrics
	// Logger gets failures, and each request at the debug level. It is slog.Default if nil.
	Logger *slog.Logger
	// Limits are the engine's.
	Limits segno.Limits
	// Version is the program's.
	Version string
	// Webhook, if set, returns the handler of a path that is no route, or nil. It is not guarded: it must check a signature.
	Webhook func(path string) http.Handler
	// Once Draining is closed, /healthz is 503 and every wait ends at once.
	Draining <-chan struct{}
}

type server struct {
	engine *segno.Engine
	config Config
	mux    *http.ServeMux
}

// New returns the HTTP API of an engine. A request may wait as long as it asks to, so serve it with no write timeout.
func New(engine *segno.Engine, c Config) http.Handler {
	c.Limits, c.Logger, c.Version = c.Limits.OrDefaults(), cmp.Or(c.Logger, slog.Default()), cmp.Or(c.Version, "unknown")
	if c.Metrics == nil {
		c.Metrics = NewMetrics()
	}
	if c.People == nil {
		c.People = func() People { return People{} }
	}
	s := &server{engine: engine, config: c, mux: http.NewServeMux()}
	byPath := map[string][]route{}
	for _, r := range append(s.routes(), s.monitorRoutes()...) {
		byPath[r.path] = append(byPath[r.path], r)
	}
	for pattern, routes := range byPath {
		if pattern == "/" {
			pattern = "/{$}"
		}
		s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, byMethod(routes, r.Method)) })
	}
	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, s.webhookAt(r.URL.EscapedPath())) })
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The mux would answer these itself, unguarded and not in JSON.
	if p := r.URL.EscapedPath(); !strings.HasPrefix(p, "/") || path.Clean(p) != p {
		s.serve(w, r, noRoute)
		return
	}
	if file, found := monitorFile(r); found {
		s.serve(w, r, file)
		return
	}
	s.mux.ServeHTTP(w, r)
}

// exchange is one request and its answer.
type exchange struct {
	http.ResponseWriter
	request *http.Request
	query   query
	granted access
	// person is nil unless the token is a person's.
	person *segno.Person
	// key is the idempotency key, if there is one.
	key string
	// limit is the most bytes that a body may have.
	limit int64
	// status is 0 until the answer has begun.
	status int
}

func (x *exchange) WriteHeader(status int) {
	if status >= http.StatusBadRequest {
		x.discardBody()
	}
	x.status = status
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(data []byte) (int, error) {
	x.status = cmp.Or(x.status, http.StatusOK)
	return x.ResponseWriter.Write(data)
}

// serve does what every route has in common.
func (s *server) serve(w http.ResponseWriter, r *http.Request, route route) {
	x := &exchange{ResponseWriter: w, request: r, key: r.Header.Get(api.HeaderIdempotencyKey), limit: int64(s.config.Limits.MessageBytes)}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	// A reply may be XHTML that a stranger wrote.
	w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
	defer s.record(x, route, time.Now())
	defer s.survive(x, route)
	err := s.guard(x, route.access)
	if err == nil && route.strict() {
		x.query, err = parseQuery(r.URL.RawQuery, route.parameters)
	}
	if err == nil {
		err = route.handle(x)
	}
	if err != nil && x.status == 0 {
		s.fail(x, route, err)
	} else if err != nil {
		_ = s.explain(x, route, err) // for the log
		panic(http.ErrAbortHandler)
	}
}

func (s *server) survive(x *exchange, route route) {
	cause := recover()
	if cause == nil {
		return
	}
	if err, _ := cause.(error); !errors.Is(err, http.ErrAbortHandler) {
		s.config.Logger.Error("a request panicked", "route", route.name(), "panic", cause, "stack", string(debug.Stack()))
	}
	if x.status != 0 {
		// Half an answer must not pass for a whole one.
		panic(http.ErrAbortHandler)
	}
	s.fail(x, route, errInternal)
}

// statusClientGone is what proxies record for a request whose client left before the answer.
const statusClientGone = 499

// record names the route and never the URL, which is a stranger's text and may have a token pasted into it.
func (s *server) record(x *exchange, route route, began time.Time) {
	status, took := x.status, time.Since(began)
	if x.request.Context().Err() != nil && status > http.StatusInternalServerError {
		status = statusClientGone
	}
	s.config.Metrics.request(route.name(), status, took)
	s.config.Logger.Debug("request", "route", route.name(), "status", status, "took", took)
}

func (s *server) index(x *exchange) error {
	return x.json(http.StatusOK, api.Index{Name: "segno", Version: s.config.Version, Links: map[string]string{
		"processes": "/v1/processes", "instances": "/v1/instances", "messages": "/v1/messages", "tasks": "/v1/tasks", "milestones": "/v1/milestones",
		"openapi": "/openapi.json", "health": "/healthz", "metrics": "/metrics",
	}})
}
