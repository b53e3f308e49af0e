package durability_test

import (
	"fmt"
	"testing"
)

// claim is the plan of one publication to the processes of testdata/claims.
type claim struct {
	id       string
	approved bool
	// lost is true if the send of its audit is given up.
	lost bool
}

func newClaims(count int) (claims []claim, _ *ledger) {
	var orders []order
	for i := range count {
		c := claim{id: fmt.Sprint("c", i), approved: i%2 == 0, lost: i%5 == 1}
		audit := order{id: "audit-" + c.id}
		if c.lost {
			audit.outcome = "lost"
		}
		claims, orders = append(claims, c), append(orders, order{id: c.id, flaky: i%3 == 0}, audit)
	}
	return claims, newLedger(orders)
}

func (c claim) effects() []string {
	if c.approved {
		return []string{"hold " + c.id, "fee " + c.id, "debit " + c.id, "credit " + c.id}
	}
	return []string{"hold " + c.id, "fee " + c.id, "release " + c.id}
}

// checkClaims holds that each claim had just its effects, in order.
func (l *ledger) checkClaims(t *testing.T, claims []claim) {
	t.Helper()
	l.mu.Lock()
	defer l.mu.Unlock()
	want(t, "keys that two calls shared", l.clashes, nil)
	for _, c := range claims {
		want(t, "the effects of "+c.id, l.effects[c.id], c.effects())
		want(t, "the audits of "+c.id, l.effects["audit-"+c.id], []string{"ship audit-" + c.id})
	}
}

// tally is what a store has at the end, as the number of each thing.
type tally map[string]int

func tallyOf(claims []claim) tally {
	n := len(claims)
	t := tally{"claim completed": n, "audit completed": n, "milestone filed": n, "task completed": n, "filed consumed": 2 * n}
	for _, c := range claims {
		if c.approved {
			t["booking completed"]++
			t["milestone paid"]++
		} else {
			t["booking cancelled"]++
		}
		if c.lost {
			t["bank.ship dead"]++
			t["owing"]++
		}
	}
	return t
}
