package sources

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
)

// Runner runs sources on an engine.
type Runner struct {
	engine *segno.Engine
	log    *slog.Logger
	// webhooks are by path. A request never waits for a Replace.
	webhooks atomic.Pointer[map[string]http.Handler]

	mu      sync.Mutex
	running map[string]*running
}

type running struct {
	*planned
	cancel context.CancelFunc
	ended  chan struct{}
}

// Start runs the sources of a plan until Close. The log is slog.Default if nil.
func Start(engine *segno.Engine, plan *Plan, log *slog.Logger) *Runner {
	r := &Runner{engine: engine, log: cmp.Or(log, slog.Default())}
	r.Replace(plan)
	return r
}

// Replace runs another plan's sources, once the engine has its processes. A source that is in both plans
// goes on undisturbed, and one that has changed ends before its successor begins.
func (r *Runner) Replace(plan *Plan) {
	r.mu.Lock()
	defer r.mu.Unlock()
	webhooks, next := map[string]http.Handler{}, map[string]*running{}
	for _, p := range plan.sources {
		if old := r.running[p.name]; old != nil && old.same(p) {
			next[p.name] = old
			delete(r.running, p.name)
		}
		if p.verifier != nil {
			webhooks[p.Settings.(*dsl.WebhookSource).Path] = p.verifier.Handler(r.engine.Sink(p.storedName, p.to.process, p.to.operation), r.logOf(p))
		}
	}
	r.webhooks.Store(&webhooks)
	for _, old := range r.running {
		old.cancel()
	}
	for _, old := range r.running {
		<-old.ended
		r.logOf(old.planned).Info("a source has stopped")
	}
	for _, p := range plan.sources {
		if next[p.name] == nil {
			next[p.name] = r.start(p)
		}
	}
	r.running = next
}

func (p *planned) same(other *planned) bool {
	return p.to == other.to && p.Pos.File == other.Pos.File && reflect.DeepEqual(p.Settings, other.Settings)
}

func (r *Runner) logOf(p *planned) *slog.Logger {
	return r.log.With("source", p.name, "to", p.to.String())
}

func (r *Runner) start(p *planned) *running {
	ctx, cancel := context.WithCancel(context.Background())
	started, log := &running{p, cancel, make(chan struct{})}, r.logOf(p)
	log.Info("running a source")
	go func() {
		defer close(started.ended)
		if p.runs != nil {
			p.runs.Run(ctx, r.engine.Sink(p.storedName, p.to.process, p.to.operation), log)
		}
	}()
	return started
}

// Close stops the sources and waits for them. Stop serving the webhooks first, and close the engine after.
func (r *Runner) Close() { r.Replace(&Plan{}) }

// Webhook returns the handler of the webhook that has exactly this path, or nil.
func (r *Runner) Webhook(path string) http.Handler { return (*r.webhooks.Load())[path] }

// ServeHTTP answers at the paths of the webhooks.
func (r *Runner) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if webhook := r.Webhook(request.URL.EscapedPath()); webhook != nil {
		webhook.ServeHTTP(w, request)
		return
	}
	http.NotFound(w, request)
}
