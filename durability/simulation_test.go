package durability_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/segno/segno/store"
)

func never(string, int) bool { return false }

// play is a scenario with so many orders or claims.
type play func(t *testing.T, db *faultyStore, count int) outcome

// simulate plays a scenario on the virtual clock, with a store that fails when it is told to.
func (p play) simulate(t *testing.T, fresh func(*testing.T) store.Store, count int, fails func(string, int) bool) (o outcome, db *faultyStore) {
	synctest.Test(t, func(t *testing.T) {
		db = newFaultyStore(fresh(t), fails)
		o = p(t, db, count)
	})
	return o, db
}

func TestEachStoreOperationFailsInTurn(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(t *testing.T, fresh func(*testing.T) store.Store) {
		orders, claims := play(playScenario).failInTurn(t, "orders", fresh, scale(3, 12)), play(playClaims).failInTurn(t, "claims", fresh, scale(2, 8))
		for method := range reflect.TypeFor[store.Tx]().Methods() {
			// Only a copy reads all marks.
			if orders[method.Name]+claims[method.Name] == 0 && method.Name != "Marks" {
				t.Errorf("no scenario uses %s", method.Name)
			}
		}
	})
}

// failInTurn returns how often the scenario uses each operation.
func (p play) failInTurn(t *testing.T, name string, fresh func(*testing.T) store.Store, count int) map[string]int {
	sound, db := p.simulate(t, fresh, count, never)
	for _, operation := range slices.Sorted(maps.Keys(db.uses)) {
		for nth := 1; nth <= db.uses[operation]; nth++ {
			t.Run(fmt.Sprint(name, " ", operation, " ", nth), func(t *testing.T) {
				t.Parallel()
				got, faulty := p.simulate(t, fresh, count, func(o string, n int) bool { return o == operation && n == nth })
				// A request may share a commit with the engine's own work or follow it, so a run can be a little shorter.
				if faulty.failures == 0 && nth <= db.uses[operation]-3 {
					t.Errorf("nothing failed, as there were only %d uses", faulty.uses[operation])
				}
				got.mustEqual(t, sound)
			})
		}
	}
	return db.uses
}

// TestStoreFailuresPileUp also fails the work of recovering from a failure.
func TestStoreFailuresPileUp(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(t *testing.T, fresh func(*testing.T) store.Store) {
		const count = 12
		for name, p := range map[string]play{"orders": playScenario, "claims": playClaims} {
			sound, _ := p.simulate(t, fresh, count, never)
			for run := range uint64(scale(10, 300)) {
				t.Run(fmt.Sprint(name, " ", run), func(t *testing.T) {
					t.Parallel()
					random := rand.New(rand.NewPCG(*seed, run))
					got, db := p.simulate(t, fresh, count, func(operation string, _ int) bool {
						if operation == commit || operation == committed {
							return random.IntN(6) == 0
						}
						return random.IntN(200) == 0
					})
					if db.failures < 20 {
						t.Errorf("only %d operations failed", db.failures)
					}
					got.mustEqual(t, sound)
				})
			}
		}
	})
}
