package postgres_test

import (
	"errors"
	"testing"
	"time"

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

func TestANodeJoinsWhileAnothersArrivalIsSlowToCommit(t *testing.T) {
	url := pgtest.URL(t)
	s := open(t, url)
	slow, err := pgtest.Connect(t, url).Begin(t.Context())
	must(t, err)
	_, err = slow.Exec(t.Context(), "update arrivals set arrivals = arrivals + 1")
	must(t, err)
	committed := make(chan error, 1)
	time.AfterFunc(300*time.Millisecond, func() { committed <- slow.Commit(t.Context()) })
	defer func() { must(t, <-committed) }()
	update(t, join(t, s), func(store.SharedTx) error { return nil })
}

func TestALoneNodesTransactionMeetsWhatComesInItsMidst(t *testing.T) {
	add := func(tx store.SharedTx) error { return addEntry(tx) }
	for name, c := range map[string]struct {
		// asked is true if the transaction has made a round trip by then.
		asked, fenced, loneWins bool
	}{
		"a node, before it has asked":  {},
		"a node, after it has asked":   {asked: true, loneWins: true},
		"a fence, before it has asked": {fenced: true},
	} {
		t.Run(name, func(t *testing.T) {
			url := pgtest.URL(t)
			s := open(t, url)
			n := join(t, s)
			update(t, n, func(tx store.SharedTx) error { return tx.PutInstance(store.Instance{ID: 1}, store.Change{}) })
			postgres.KeepBusy(n)
			var others error
			lones := n.Update(t.Context(), nil, func(tx store.SharedTx) error {
				must(t, add(tx))
				if c.asked {
					_, err := tx.Mark("m")
					must(t, err)
				}
				if c.fenced {
					_, others = pgtest.Connect(t, url).Exec(t.Context(), "update nodes set slot = null")
				} else {
					others = join(t, s).Update(t.Context(), nil, add)
				}
				return nil
			})
			winner, loser := others, lones
			if c.loneWins {
				winner, loser = lones, others
			}
			if _, ok := errors.AsType[*store.Conflict](loser); !ok || winner != nil {
				t.Fatalf("the winner's error is %v and the loser's %v, want none and a conflict", winner, loser)
			}
			if c.loneWins {
				wantConflict(t, n, add)
			}
			if err := n.Update(t.Context(), nil, add); c.fenced && !errors.Is(err, store.ErrFenced) || !c.fenced && err != nil {
				t.Errorf("the error of its next transaction is %v", err)
			}
		})
	}
}
