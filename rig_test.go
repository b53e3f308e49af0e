package segno_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/segno/segno"
	"github.com/segno/segno/store/memory"
)

// rig is an engine with one process, named p, that runs on synctest's virtual clock.
type rig struct {
	*segno.Engine
	t      testing.TB
	config segno.Config
}

// virtually runs a test in which time.Sleep moves a virtual clock.
func virtually(t *testing.T, name string, test func(t *testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func parse(t testing.TB, yaml string) *segno.Process {
	t.Helper()
	process, err := segno.Parse("p.yaml", []byte("segno: 1\nprocess: p\n"+yaml))
	if err != nil {
		t.Fatal(err)
	}
	return process
}

func newRig(t testing.TB, yaml string, config segno.Config) *rig {
	t.Helper()
	config.Processes, config.Logger, config.SequentialIDs = []*segno.Process{parse(t, yaml)}, slog.New(slog.DiscardHandler), true
	if config.Store == nil {
		config.Store = memory.New()
	}
	r := &rig{t: t, config: config}
	r.restart()
	t.Cleanup(r.close)
	return r
}

func (r *rig) close() {
	if r.Engine != nil {
		r.Close()
	}
}

func (r *rig) restart() {
	r.t.Helper()
	r.close()
	var err error
	r.Engine, err = segno.New(r.config)
	r.must(err)
}

// change gives the engine another version of the process, by a reload or by a restart.
func (r *rig) change(yaml string, restart bool) {
	r.t.Helper()
	if r.config.Processes = []*segno.Process{parse(r.t, yaml)}; restart {
		r.restart()
	} else {
		r.must(r.Reload(r.t.Context(), r.config.Processes, r.config.Bindings))
	}
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) start(input any) string {
	r.t.Helper()
	id, err := r.Start(r.t.Context(), "p", input)
	r.must(err)
	return id
}

func (r *rig) send(operation string, message any, options ...segno.Option) segno.Receipt {
	r.t.Helper()
	receipt, err := r.Send(r.t.Context(), "p", operation, message, options...)
	r.must(err)
	return receipt
}

func (r *rig) instance(id string) *segno.Instance {
	r.t.Helper()
	in, err := r.Instance(r.t.Context(), id)
	r.must(err)
	return in
}

func (r *rig) wantStatus(id string, want segno.Status) *segno.Instance {
	r.t.Helper()
	synctest.Wait()
	in := r.instance(id)
	if in.Status != want {
		r.t.Fatalf("instance %s is %s (fault %v, reason %q), want %s", id, in.Status, in.Fault, in.Reason, want)
	}
	return in
}

func (r *rig) wantOutput(id, want string) {
	r.t.Helper()
	in, err := r.Wait(r.t.Context(), id)
	r.must(err)
	if got := in.Output.String(); got != want {
		r.t.Fatalf("the output is %s, want %s", got, want)
	}
}

func (r *rig) wantFates(want ...segno.Fate) {
	r.t.Helper()
	messages, err := r.Messages(r.t.Context(), segno.MessageFilter{})
	r.must(err)
	var got []segno.Fate
	for _, m := range messages {
		got = append(got, m.Fate)
	}
	wantEqual(r.t, "the fates", got, want)
}

func wantEqual[T comparable](t testing.TB, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s are %v, want %v", what, got, want)
	}
}

func wantFault(t testing.TB, err error, name string) (data any) {
	t.Helper()
	fault, ok := errors.AsType[*segno.Fault](err)
	if !ok || fault.Name != name {
		t.Fatalf("the error is %v, want the fault %s", err, name)
	}
	return fault.Data
}

func wantError(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("the error is %v, want %v", err, want)
	}
}

// spy is a partner, named s, that records its calls.
type spy struct {
	mu     sync.Mutex
	calls  []segno.Call
	answer func(ctx context.Context, call segno.Call, count int) (any, error)
}

func (s *spy) partners() segno.Partners {
	return segno.Partners{"s": segno.Func(func(ctx context.Context, _ any) (any, error) {
		call := segno.CallOf(ctx)
		s.mu.Lock()
		s.calls = append(s.calls, call)
		count := len(s.calls)
		s.mu.Unlock()
		if s.answer == nil {
			return nil, nil
		}
		return s.answer(ctx, call, count)
	})}
}

func (s *spy) each(part func(segno.Call) string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var parts []string
	for _, call := range s.calls {
		parts = append(parts, part(call))
	}
	return parts
}

func (s *spy) operations() []string { return s.each(func(c segno.Call) string { return c.Operation }) }

// keys returns the calls' idempotency keys as letters, a for the first key seen and so on.
func (s *spy) keys() []string {
	letters := map[string]string{}
	return s.each(func(c segno.Call) string {
		if letters[c.Key] == "" {
			letters[c.Key] = string(rune('a' + len(letters)))
		}
		return letters[c.Key]
	})
}

func hang(ctx context.Context) (any, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}
