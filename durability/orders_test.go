package durability_test

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
)

//go:embed testdata/order.yaml
var orderYAML string

// order is the plan of one instance of testdata/order.yaml. How it ends does not depend on timing.
type order struct {
	id, outcome string
	payments    []payment
	// flaky is true if each of its calls fails once before it succeeds.
	flaky bool
}

type payment struct {
	id string
	// early is true if it is accepted before its order is placed, and repeated if the bank tells of it twice.
	early, repeated bool
}

const amount = 10

func newOrders(random *rand.Rand, count int) []order {
	orders := make([]order, count)
	for i := range orders {
		o := order{id: fmt.Sprint("o", i), outcome: []string{"shipped", "lost", "unpaid", "shipped"}[i%4], flaky: i%3 == 1}
		for n := range 1 + random.IntN(2) {
			// Only a payment that is there first is sure to beat a short patience.
			early := o.outcome == "unpaid" || random.IntN(2) == 0
			o.payments = append(o.payments, payment{fmt.Sprint(o.id, "/", n), early, i == 0 || random.IntN(4) == 0})
		}
		orders[i] = o
	}
	return orders
}

// message returns a message about the order, with the keys of both versions of the process.
func (o order) message(fields ...any) map[string]any {
	m := map[string]any{"order": o.id, "ref": "ref-" + o.id}
	for pair := range slices.Chunk(fields, 2) {
		m[pair[0].(string)] = pair[1]
	}
	return m
}

func (o order) paid() int { return amount * len(o.payments) }

func (o order) place(shortPatience string) map[string]any {
	if o.outcome == "unpaid" {
		return o.message("total", o.paid()+amount, "patience", shortPatience)
	}
	return o.message("total", o.paid(), "patience", "30d")
}

func (o order) pay(p payment) map[string]any { return o.message("payment", p.id, "amount", amount) }

func (o order) hold() string { return o.id + "/hold" }

func (o order) output() string {
	return fmt.Sprintf(`{"order":%q,"outcome":%q,"paid":%d}`, o.id, o.outcome, o.paid())
}

// effects returns what the order must do at its partners, in order.
func (o order) effects() []string {
	payments := slices.Clone(o.payments)
	slices.SortStableFunc(payments, func(a, b payment) int { return strings.Compare(fmt.Sprint(b.early), fmt.Sprint(a.early)) })
	effects := []string{"reserve " + o.id}
	for _, p := range payments {
		effects = append(effects, "book "+p.id)
	}
	if o.outcome != "unpaid" {
		effects = append(effects, "ship "+o.id)
	}
	if o.outcome == "shipped" {
		return effects
	}
	for _, p := range slices.Backward(payments) {
		effects = append(effects, "refund "+p.id)
	}
	return append(effects, "release "+o.hold())
}

// ledger is the partners of the orders. Like careful partners, they act once for each idempotency key.
type ledger struct {
	mu     sync.Mutex
	orders map[string]order
	// meant has what was first asked with each key, and taken the keys that have taken effect.
	meant map[string]string
	taken map[string]bool
	// effects and their keys are by order.
	effects, keys map[string][]string
	// repeats counts the calls that came after their key had taken effect.
	repeats int
	clashes []string
}

func newLedger(orders []order) *ledger {
	l := &ledger{
		orders: map[string]order{}, meant: map[string]string{}, taken: map[string]bool{},
		effects: map[string][]string{}, keys: map[string][]string{},
	}
	for _, o := range orders {
		l.orders[o.id] = o
	}
	return l
}

// call returns the answer to a call, or the name of its fault.
func (l *ledger) call(key, operation, subject string) (answer, fault string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	id, _, _ := strings.Cut(subject, "/")
	o, effect := l.orders[id], operation+" "+subject
	meant, seen := l.meant[key]
	switch l.meant[key] = effect; {
	case seen && meant != effect:
		l.clashes = append(l.clashes, fmt.Sprintf("the key %q was used for %s and for %s", key, meant, effect))
	case !seen && o.flaky:
		return "", "unavailable"
	case l.taken[key]:
		l.repeats++
	default:
		l.taken[key], l.effects[id], l.keys[id] = true, append(l.effects[id], effect), append(l.keys[id], key)
	}
	if operation == "ship" && o.outcome == "lost" {
		return "", "lost"
	}
	return o.hold(), ""
}

// check holds that each order had just its effects. A call repeated under a new key would show as one too many.
func (l *ledger) check(t *testing.T) {
	t.Helper()
	l.mu.Lock()
	defer l.mu.Unlock()
	want(t, "keys that two calls shared", l.clashes, nil)
	for id, o := range l.orders {
		want(t, "the effects of "+id, l.effects[id], o.effects())
	}
}
