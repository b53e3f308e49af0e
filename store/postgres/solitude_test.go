package postgres_test

import (
	"errors"
	"testing"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/postgres"
	"github.com/segno/segno/store/postgres/pgtest"
)

func addEntry(tx store.Tx) error {
	in, err := tx.Instance(1)
	if err != nil {
		return err
	}
	in.Entries++
	return tx.PutInstance(in, store.Change{})
}

func wantConflict(t *testing.T, n store.Node, write func(store.SharedTx) error) {
	t.Helper()
	postgres.KeepBusy(n)
	err := n.Update(t.Context(), nil, write)
	if _, ok := errors.AsType[*store.Conflict](err); !ok {
		t.Fatalf("the error is %v, want a conflict", err)
	}
}

func TestALoneNodeOverwritesNoVisitorsWork(t *testing.T) {
	add := func(tx store.SharedTx) error { return addEntry(tx) }
	for name, visit := range map[string]func(*testing.T, *postgres.Store){
		"a node that stays": func(t *testing.T, s *postgres.Store) { update(t, join(t, s), add) },
		"a node that leaves": func(t *testing.T, s *postgres.Store) {
			other := join(t, s)
			update(t, other, add)
			must(t, other.Leave())
		},
		"no node": func(t *testing.T, s *postgres.Store) { must(t, s.Update(t.Context(), addEntry)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, pgtest.URL(t))
			n := join(t, s)
			update(t, n, func(tx store.SharedTx) error { return tx.PutInstance(store.Instance{ID: 1}, store.Change{}) })
			postgres.KeepBusy(n)
			update(t, n, add)
			visit(t, s)
			wantConflict(t, n, add)
			update(t, n, add)
			must(t, s.View(t.Context(), func(r store.Reader) error {
				in, err := r.Instance(1)
				if in.Entries != 3 {
					t.Errorf("the instance has %d entries, want 3", in.Entries)
				}
				return err
			}))
		})
	}
}

func TestAKeyThatWasPresumedUnusedIsChecked(t *testing.T) {
	for name, use := range map[string]func(store.Tx) error{
		"a holder": func(tx store.Tx) error { return tx.PutKey("p", 1, store.Key{Key: "k", Held: true}) },
		"a held message": func(tx store.Tx) error {
			return tx.PutMessage(store.Message{ID: 1, Process: "p", Fate: store.Held, Keys: []string{"k"}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, pgtest.URL(t))
			must(t, s.Update(t.Context(), use))
			n := join(t, s)
			var used bool
			look := func(key string) func(store.SharedTx) error {
				return func(tx store.SharedTx) error {
					tx.LikelyUnused(store.Name{Process: "p", Name: key})
					holder, err := tx.Holder("p", key, 0)
					held, heldErr := tx.NextHeld("p", key, "", 0)
					used = holder != 0 || held.ID != 0
					return errors.Join(err, heldErr)
				}
			}
			update(t, n, look("first"))
			postgres.KeepBusy(n)
			update(t, n, look("second"))
			wantConflict(t, n, look("k"))
			update(t, n, look("third"))
			postgres.KeepBusy(n)
			if update(t, n, look("k")); !used {
				t.Error("the key was presumed unused again")
			}
		})
	}
}
