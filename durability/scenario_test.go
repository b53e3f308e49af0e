package durability_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno"
)

// outcome is all that can be seen of a run, as lines without the ids and times that a failure may shift.
type outcome []string

func (o outcome) mustEqual(t *testing.T, sound outcome) {
	t.Helper()
	for i := range min(len(o), len(sound)) {
		want(t, "against the run with no failure", o[i], sound[i])
	}
	want(t, "lines of the outcome", len(o), len(sound))
}

// orderVersions are the process, and a version of it with another correlation key.
var orderVersions = sync.OnceValues(func() (versions [2]*segno.Process, err error) {
	for i, yaml := range []string{orderYAML, strings.ReplaceAll(orderYAML, "message.order", "message.ref")} {
		if versions[i], err = segno.Parse("order.yaml", []byte(yaml)); err != nil {
			break
		}
	}
	return versions, err
})

// scenario is the clients of an engine. They ask again after ErrStore, with the same idempotency key.
type scenario struct {
	t      *testing.T
	db     *faultyStore
	config segno.Config
	engine *segno.Engine
	ledger *ledger

	clients sync.WaitGroup
	mu      sync.Mutex
	outcome outcome
}

// request is something that a client asks for. It may return what to do once that is accepted.
type request func() (then func(), err error)

func playScenario(t *testing.T, db *faultyStore, count int) outcome {
	versions, err := orderVersions()
	must(t, err)
	orders := newOrders(rand.New(rand.NewPCG(*seed, 0)), count)
	s := &scenario{t: t, db: db, ledger: newLedger(orders)}
	s.config = segno.Config{
		Processes: versions[:1], Store: db, Logger: quiet, SequentialIDs: true,
		Partners: segno.Partners{"stock": segno.Func(s.answer), "bank": segno.Func(s.answer)},
	}
	s.open()
	defer func() { s.engine.Close() }()

	stray := order{id: "stray"}
	s.together(slices.Concat(s.payments(orders, true), []request{s.send("pay", "stray", stray.pay(payment{id: "stray/0"}))})...)
	for i, o := range orders {
		place := s.send("place", o.id, o.place("20m"))
		if i != count/2 {
			s.together(place)
			continue
		}
		s.config.Processes = versions[1:]
		s.together(func() (func(), error) { return nil, s.engine.Reload(t.Context(), versions[1:], nil) }, place)
	}
	var balances []request
	for _, o := range orders {
		balances = append(balances, s.send("balance", o.id, o.message()))
	}
	s.together(balances...)

	s.restartAfter(0)
	for _, pay := range s.payments(orders, false) {
		s.together(pay)
	}
	time.Sleep(2 * time.Hour)
	s.ledger.check(t)
	want(t, "calls made twice, though no engine stopped during one", s.ledger.repeats, 0)
	s.observe(orders)
	s.purge()
	slices.Sort(s.outcome)
	return s.outcome
}

func (s *scenario) open() {
	s.engine = persist(s, func() (*segno.Engine, error) { return segno.New(s.config) })
	synctest.Wait()
}

func (s *scenario) restartAfter(downtime time.Duration) {
	s.clients.Wait()
	must(s.t, s.engine.Close())
	time.Sleep(downtime)
	s.open()
}

// answer takes a time that no other order's calls do, so that a run is the same each time up to its first failure.
func (s *scenario) answer(ctx context.Context, subject string) (string, error) {
	call := segno.CallOf(ctx)
	answer, fault := s.ledger.call(call.Key, call.Operation, subject)
	number, _ := strconv.Atoi(call.Instance)
	time.Sleep(time.Second + time.Duration(number)*time.Microsecond)
	if fault != "" {
		return "", &segno.Fault{Name: fault}
	}
	return answer, nil
}

// payments returns the early ones, or else the late ones and the repeats.
func (s *scenario) payments(orders []order, early bool) (requests []request) {
	for _, o := range orders {
		for _, p := range o.payments {
			if p.early == early {
				requests = append(requests, s.send("pay", p.id, o.pay(p)))
			}
			if p.repeated && !early {
				requests = append(requests, s.send("pay", p.id+" again", o.pay(p)))
			}
		}
	}
	return requests
}

func (s *scenario) send(operation, key string, message any) request {
	return func() (func(), error) {
		receipt, err := s.engine.Send(s.t.Context(), "order", operation, message, segno.IdempotencyKey(key))
		if name := faultName(err); name != "" {
			s.notef("%s %s is refused: %s", operation, key, name)
			return nil, nil
		}
		if !receipt.Request {
			return nil, err
		}
		return func() {
			ctx, cancel := context.WithTimeout(s.t.Context(), time.Hour)
			defer cancel()
			reply := persist(s, func() (segno.Value, error) { return s.engine.Reply(ctx, receipt.Message) })
			s.notef("%s %s is answered: %s", operation, key, reply)
		}, err
	}
}

// together makes requests so that they share a commit, and lets a minute pass. If they fail, they come again in order.
func (s *scenario) together(requests ...request) {
	release := s.db.hold()
	// Settle takes the engine to the gate, so that the requests gather.
	s.clients.Go(func() { _, _ = s.engine.Settle(s.t.Context()) })
	synctest.Wait()
	// turn is held by the client that is asking again.
	turn := make(chan struct{}, 1)
	for i, ask := range requests {
		s.clients.Go(func() {
			then, err := ask()
			time.Sleep(time.Duration(1+i) * time.Millisecond)
			turn <- struct{}{}
			if errors.Is(err, segno.ErrStore) {
				then = persist(s, ask)
			} else if err != nil {
				s.t.Error(err)
			}
			if <-turn; then != nil {
				then()
			}
		})
		synctest.Wait()
	}
	release()
	time.Sleep(time.Minute)
}

// persist asks until the store does not fail.
func persist[T any](s *scenario, ask func() (T, error)) T {
	for {
		answer, err := ask()
		if !errors.Is(err, segno.ErrStore) {
			if err != nil {
				s.t.Error(err)
			}
			return answer
		}
	}
}

func (s *scenario) notef(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outcome = append(s.outcome, fmt.Sprintf(format, args...))
}

// observe notes how all has ended.
func (s *scenario) observe(orders []order) {
	ctx, e := s.t.Context(), s.engine
	for _, o := range orders {
		found := persist(s, func() ([]segno.Summary, error) { return e.List(ctx, segno.Filter{Key: o.id}) })
		if len(found) == 0 {
			found = persist(s, func() ([]segno.Summary, error) { return e.List(ctx, segno.Filter{Key: "ref-" + o.id}) })
		}
		want(s.t, "instances of "+o.id, len(found), 1)
		id := found[0].ID
		in := persist(s, func() (*segno.Instance, error) { return e.Instance(ctx, id) })
		want(s.t, "the output", in.Output.String(), o.output())
		s.notef("%s is %s on %s, with the keys %v", o.id, in.Status, in.Version, persist(s, func() ([]segno.Key, error) { return e.Keys(ctx, id) }))
		s.notef("%s did %v with the keys %s", o.id, s.ledger.effects[o.id], strings.ReplaceAll(fmt.Sprint(s.ledger.keys[o.id]), id+"-", ""))
		for _, entry := range persist(s, func() ([]segno.Entry, error) { return e.History(ctx, id) }) {
			s.notef("%s entry %3d is %v at %v", o.id, entry.Number, entry.Kind, entry.Activity.Pos)
		}
	}
	s.noteMessages("at the end")
}

// purge notes what is left once all that can be forgotten is.
func (s *scenario) purge() {
	s.restartAfter(8 * 24 * time.Hour)
	ctx, e := s.t.Context(), s.engine
	persist(s, func() (any, error) { return nil, e.Purge(ctx, time.Now()) })
	want(s.t, "instances after a purge", persist(s, func() ([]segno.Count, error) { return e.Counts(ctx) }), nil)
	s.noteMessages("after a purge")
}

func (s *scenario) noteMessages(when string) {
	for _, m := range persist(s, func() ([]segno.Message, error) { return s.engine.Messages(s.t.Context(), segno.MessageFilter{}) }) {
		// A refusal is not remembered, so one whose commit was in doubt is there twice.
		if m.Fate != segno.Refused {
			s.notef("%s, %s %s is %s", when, m.Operation, m.Body, m.Fate)
		}
	}
}
