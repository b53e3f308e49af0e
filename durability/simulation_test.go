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

// simulate plays the scenario on the virtual clock, with a store that fails when it is told to.
func simulate(t *testing.T, fresh func(*testing.T) store.Store, orders int, fails func(string, int) bool) (o outcome, db *faultyStore) {
	synctest.Test(t, func(t *testing.T) {
		db = newFaultyStore(fresh(t), fails)
		o = playScenario(t, db, orders)
	})
	return o, db
}

// beyondScenario has the methods of a store that the scenario has no use for: it has no tasks or milestones, and makes no copy.
var beyondScenario = []string{"Task", "Tasks", "PutTask", "Milestones", "MilestoneCounts", "PutMilestone", "LastMilestone", "Versions", "Marks"}

func TestEachStoreOperationFailsInTurn(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(t *testing.T, fresh func(*testing.T) store.Store) {
		orders := scale(3, 12)
		sound, db := simulate(t, fresh, orders, never)
		for method := range reflect.TypeFor[store.Tx]().Methods() {
			if db.uses[method.Name] == 0 && !slices.Contains(beyondScenario, method.Name) {
				t.Errorf("the scenario never uses %s", method.Name)
			}
		}
		for _, operation := range slices.Sorted(maps.Keys(db.uses)) {
			for nth := 1; nth <= db.uses[operation]; nth++ {
				t.Run(fmt.Sprint(operation, " ", nth), func(t *testing.T) {
					t.Parallel()
					got, faulty := simulate(t, fresh, orders, func(o string, n int) bool { return o == operation && n == nth })
					// A request may share a commit with the engine's own work or follow it, so a run can be a little shorter.
					if faulty.failures == 0 && nth <= db.uses[operation]-3 {
						t.Errorf("nothing failed, as there were only %d uses", faulty.uses[operation])
					}
					got.mustEqual(t, sound)
				})
			}
		}
	})
}

// TestStoreFailuresPileUp also fails the work of recovering from a failure.
func TestStoreFailuresPileUp(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(t *testing.T, fresh func(*testing.T) store.Store) {
		const orders = 12
		sound, _ := simulate(t, fresh, orders, never)
		for run := range uint64(scale(10, 300)) {
			t.Run(fmt.Sprint(run), func(t *testing.T) {
				t.Parallel()
				random := rand.New(rand.NewPCG(*seed, run))
				got, db := simulate(t, fresh, orders, func(operation string, _ int) bool {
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
	})
}
