package durability_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/segno/segno/server/api"
)

// storm is clients and partners at work on a node that is killed again and again.
type storm struct {
	*node
	ctx    context.Context
	ledger *ledger
	pace   *pace
	// cutOff counts the requests that got no answer.
	cutOff atomic.Int64

	mu sync.Mutex
	// fates has the fate that each accepted one-way message must end with, by its id.
	fates map[string]string
}

// newOrderStorm has work that outlasts so many turns. Each order ticks five times at least.
func newOrderStorm(orders []order, turns int) *storm {
	return &storm{ledger: newLedger(orders), pace: newPace(5*len(orders), turns), fates: map[string]string{}}
}

func TestKillingTheServerLosesNothing(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*seed, 0))
	orders, kills := newOrders(random, scale(300, 3000)), scale(30, 400)
	s := newOrderStorm(orders, kills)
	partners := httptest.NewServer(s)
	defer partners.Close()
	s.node = newNode(t, "--store", storeFile(t), writeFolder(t, map[string]string{
		"order.yaml":    orderYAML,
		"bindings.yaml": fmt.Sprintf("partners: {stock: {http: %q}, bank: {http: %[1]q}}", partners.URL),
	}))
	defer s.kill()
	var cancel func()
	s.ctx, cancel = context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()

	finish := s.pace.drive(len(orders), func(i int) error { return s.play(orders[i]) })
	s.killOften(random, kills)
	must(t, finish())

	s.checkInstances(orders)
	s.ledger.check(t)
	s.checkMessages(len(orders))
	s.checkRepeats(kills)
}

// killOften starts the node and kills it after each turn, and now and then also while it recovers. It leaves it running.
func (s *storm) killOften(random *rand.Rand, kills int) {
	for range kills {
		if random.IntN(4) == 0 {
			s.launch()
			time.Sleep(time.Duration(random.IntN(30_000)) * time.Microsecond)
			s.kill()
		}
		s.start()
		release := s.pace.turn(random)
		time.Sleep(time.Duration(random.IntN(2000)) * time.Microsecond)
		s.kill()
		if release(); s.ctx.Err() != nil {
			s.t.Fatalf("the work has stalled:\n%s", &s.log)
		}
	}
	s.start()
}

func (s *storm) checkRepeats(kills int) {
	s.t.Logf("%d kills, %d with a catch, cut off %d requests, and had %d calls made again", kills, s.pace.catches, s.cutOff.Load(), s.ledger.repeats)
	want(s.t, "the work outlasted most of the kills", s.pace.catches > kills/2, true)
	want(s.t, "each call that was caught was made again", s.ledger.repeats >= s.pace.catches, true)
}

// ServeHTTP is the partners.
func (s *storm) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var subject string
	if json.NewDecoder(r.Body).Decode(&subject) != nil {
		// Its sender was killed half way.
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	answer, fault := s.ledger.call(r.Header.Get("Idempotency-Key"), path.Base(r.URL.Path), subject)
	if fault == "" {
		s.pace.fallInto(r.Context(), s.pace.callTrap)
	}
	s.pace.tick(r.Context())
	w.Header().Set("Content-Type", "application/json")
	if fault == "" {
		fmt.Fprintf(w, "%q", answer)
		return
	}
	w.WriteHeader(http.StatusConflict)
	fmt.Fprintf(w, `{"fault": %q}`, fault)
}

// play sends an order's messages, each once the one before is accepted.
func (s *storm) play(o order) error {
	if err := s.pay(o, true); err != nil {
		return err
	}
	var hold string
	if err := s.send("place?wait=5m", o.id, o.place("200ms"), &hold); err != nil || hold != o.hold() {
		return errors.Join(err, fmt.Errorf("the reply to %s is %q", o.id, hold))
	}
	return s.pay(o, false)
}

// pay sends the early payments, or else the late ones and the repeats.
func (s *storm) pay(o order, early bool) (err error) {
	for _, p := range o.payments {
		if p.early == early {
			err = errors.Join(err, s.sendPayment(p.id, o.pay(p), "consumed"))
		}
		if p.repeated && !early {
			err = errors.Join(err, s.sendPayment(p.id+"/again", o.pay(p), "ignored"))
		}
	}
	return err
}

func (s *storm) sendPayment(key string, body any, fate string) error {
	var receipt api.Receipt
	err := s.send("pay", key, body, &receipt)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fates[receipt.Message] = fate
	return err
}

func (s *storm) send(operation, key string, body, answer any) error {
	_, err := s.submit(func() error { return s.ask(s.ctx, "/v1/processes/order/operations/"+operation, key, body, answer) })
	return err
}

// submit is insist for a request that is part of the work. Its answer is lost if it is caught.
func (s *storm) submit(ask func() error) (again bool, _ error) {
	defer s.pace.tick(s.ctx)
	return s.insist(func() error {
		err := ask()
		if err == nil && s.pace.fallInto(s.ctx, s.pace.requestTrap) {
			return errNoAnswer
		}
		return err
	})
}

// insist asks until it gets an answer, and never again after that. It reports whether it had to ask again.
func (s *storm) insist(ask func() error) (again bool, _ error) {
	for ; ; again = true {
		if err := ask(); !errors.Is(err, errNoAnswer) || s.ctx.Err() != nil {
			return again, err
		}
		s.cutOff.Add(1)
	}
}

func (s *storm) get(path string, answer any) { must(s.t, s.ask(s.ctx, path, "", nil, answer)) }

func (s *storm) checkInstances(orders []order) {
	for _, o := range orders {
		var page api.Instances
		s.get("/v1/instances?key="+o.id, &page)
		want(s.t, "instances of "+o.id, len(page.Instances), 1)
		var in api.Instance
		s.get("/v1/instances/"+page.Instances[0].ID+"?wait=5m", &in)
		want(s.t, "the ending", in.Status+" "+string(in.Output), "completed "+o.output())
	}
}

// checkMessages holds that the store has each accepted message once, and no other.
func (s *storm) checkMessages(orders int) {
	payments, placed := map[string]string{}, 0
	for after := ""; ; {
		var page api.Messages
		s.get("/v1/messages?limit=1000"+after, &page)
		for _, m := range page.Messages {
			if m.Operation == "place" {
				placed++
			} else {
				payments[m.ID] = m.Fate
			}
		}
		if after = "&after=" + page.Next; page.Next == "" {
			break
		}
	}
	want(s.t, "orders placed", placed, orders)
	want(s.t, "the fates of payments", payments, s.fates)
}
