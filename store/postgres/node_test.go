package postgres_test

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/postgres"
	"github.com/segno/segno/store/postgres/pgtest"
)

func join(t *testing.T, s *postgres.Store) store.Node {
	t.Helper()
	n, err := s.Join(func(store.News) {})
	must(t, err)
	t.Cleanup(func() { _ = n.Leave() })
	return n
}

func update(t *testing.T, n store.Node, write func(store.SharedTx) error) {
	t.Helper()
	must(t, n.Update(t.Context(), nil, write))
}

func TestWhatOneNodeHasReadAnotherCannot(t *testing.T) {
	s := open(t, pgtest.URL(t))
	a, b := join(t, s), join(t, s)
	update(t, a, func(tx store.SharedTx) error {
		return errors.Join(tx.PutInstance(store.Instance{ID: 1}, store.Change{}), tx.PutMessage(store.Message{ID: 1}))
	})
	name := []store.Name{{Process: "p", Name: "n"}}
	for _, c := range []struct {
		need store.Need
		read func(store.Tx) (any, error)
	}{
		{store.Need{Instances: []int64{1}}, func(tx store.Tx) (any, error) { return tx.Instance(1) }},
		{store.Need{Messages: []int64{1}}, func(tx store.Tx) (any, error) { return tx.Message(1) }},
		{store.Need{Keys: name}, func(tx store.Tx) (any, error) { return tx.Holder("p", "n", 0) }},
		{store.Need{Keys: name}, func(tx store.Tx) (any, error) { return tx.NextHeld("p", "n", "", 0) }},
		{store.Need{Identities: name}, func(tx store.Tx) (any, error) { return tx.Original("p", "n") }},
		{store.Need{Marks: []string{"n"}}, func(tx store.Tx) (any, error) { return tx.Mark("n") }},
	} {
		update(t, a, func(tx store.SharedTx) error {
			if _, err := c.read(tx); err != nil {
				return err
			}
			free := store.Need{Instances: []int64{2}, Marks: []string{"other"}}
			err := b.Update(t.Context(), []store.Need{c.need, free}, func(tx store.SharedTx) error {
				if !tx.Busy(c.need) || tx.Busy(free) {
					t.Errorf("of %+v and %+v, only the first should be busy", c.need, free)
				}
				_, err := c.read(tx)
				return err
			})
			if conflict, ok := errors.AsType[*store.Conflict](err); !ok || !reflect.DeepEqual(conflict.Wanted, c.need) {
				t.Errorf("the error is %#v, want a conflict over %+v", err, c.need)
			}
			return nil
		})
	}
}

func TestASoleKeyHasOneHolder(t *testing.T) {
	n := join(t, open(t, pgtest.URL(t)))
	update(t, n, func(tx store.SharedTx) error { return tx.PutSoleKey("p", 1, "k") })
	if err := n.Update(t.Context(), nil, func(tx store.SharedTx) error { return tx.PutSoleKey("p", 2, "k") }); err == nil {
		t.Error("a second holder was stored")
	}
	update(t, n, func(tx store.SharedTx) error {
		return errors.Join(tx.PutSoleKey("p", 2, "k"), tx.PutKey("p", 1, store.Key{Key: "k"}))
	})
}

func TestATransactionOfAnySize(t *testing.T) {
	const count = 5000
	n := join(t, open(t, pgtest.URL(t)))
	update(t, n, func(tx store.SharedTx) (err error) {
		for id := int64(1); id <= count && err == nil; id++ {
			tx.Unused(0, id)
			err = tx.PutMessage(store.Message{ID: id, Process: "p", Operation: fmt.Sprint(id % 2), Fate: store.Held, Keys: []string{"all", fmt.Sprint(id)}})
		}
		return err
	})
	update(t, n, func(tx store.SharedTx) error {
		next, err := tx.NextHeld("p", "all", "1", 4000)
		held, countErr := tx.CountHeld("p", "1")
		if next.ID != 4001 || held != count/2 {
			t.Errorf("the next is %d, of %d", next.ID, held)
		}
		return errors.Join(err, countErr)
	})
}

func TestNodesAndAnAttachmentExcludeEachOther(t *testing.T) {
	s := open(t, pgtest.URL(t))
	n, err := s.Join(func(store.News) {})
	must(t, err)
	if _, err := s.Attach(); !errors.Is(err, store.ErrInUse) {
		t.Fatalf("attaching beside a node gave %v", err)
	}
	must(t, n.Leave())
	detach, err := s.Attach()
	must(t, err)
	defer detach()
	if _, err := s.Join(func(store.News) {}); !errors.Is(err, store.ErrInUse) {
		t.Fatalf("joining an attached store gave %v", err)
	}
}

func TestANodeThatStopsInATransactionIsFenced(t *testing.T) {
	url := pgtest.URL(t)
	// A node stops whole when its keeper is kept in hear. Its lease is long, and is cut short once it has stopped.
	stopping, stopped := make(chan struct{}), make(chan struct{})
	stop := sync.OnceFunc(func() {
		close(stopping)
		<-stopped
	})
	a, err := open(t, url+"&lease=1h").Join(func(store.News) { stop() })
	must(t, err)
	defer func() { _ = a.Leave() }()
	defer close(stopped)
	<-stopping
	b, db := join(t, open(t, url+"&lease=500ms")), pgtest.Connect(t, url)
	row := store.Instance{ID: 1, Process: "p", Calling: []string{"s", "t"}}
	update(t, a, func(tx store.SharedTx) error {
		return errors.Join(tx.PutInstance(row, store.Change{}), tx.SetOwner(1, store.Self))
	})
	err = a.Update(t.Context(), nil, func(tx store.SharedTx) error {
		must(t, tx.DeleteInstance(1))
		var taken []int64
		for deadline := time.Now().Add(2 * time.Minute); taken == nil; time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("its instance was never offered")
			}
			_, err := db.Exec(t.Context(), "update nodes set lease = now() - interval '1s' where id = 1")
			must(t, err)
			update(t, b, func(tx store.SharedTx) (err error) {
				taken, err = tx.TakeOffers(store.InstanceQuery{Calling: "t", Limit: 1})
				return err
			})
		}
		return nil
	})
	if err == nil {
		t.Fatal("it committed after it was fenced")
	}
	if err := a.Update(t.Context(), nil, func(store.SharedTx) error { return nil }); !errors.Is(err, store.ErrFenced) {
		t.Fatalf("its next transaction gave %v", err)
	}
	update(t, a, func(tx store.SharedTx) error {
		standing, err := tx.Standing(1)
		if standing.Owner != store.Orphaned {
			t.Errorf("the owner is %d", standing.Owner)
		}
		return err
	})
}

func TestANodeThatLeavesWaitsForItsCommitInDoubt(t *testing.T) {
	url := pgtest.URL(t)
	n, db := join(t, open(t, url)), pgtest.Connect(t, url)
	update(t, n, func(tx store.SharedTx) error {
		return tx.PutInstance(store.Instance{ID: 1, Calling: []string{"s"}}, store.Change{})
	})
	// This is a transaction of the node's that lives on in the server after its connection was given up.
	inDoubt, err := pgtest.Connect(t, url).Begin(t.Context())
	must(t, err)
	_, err = inDoubt.Exec(t.Context(), "select pg_advisory_xact_lock('store'::regclass::int4, 1); update instances set owner = 1")
	must(t, err)
	left := make(chan error, 1)
	go func() { left <- n.Leave() }()
	for waits := false; !waits && len(left) == 0; time.Sleep(time.Millisecond) {
		must(t, db.QueryRow(t.Context(), "select exists (select from pg_locks where classid = 'store'::regclass and not granted)").Scan(&waits))
	}
	must(t, inDoubt.Commit(t.Context()))
	leaving := <-left
	var stranded bool
	must(t, db.QueryRow(t.Context(), "select exists (select from instances where owner > 0 and owner not in (select id from nodes))").Scan(&stranded))
	if stranded {
		t.Errorf("an instance belongs to a node that nobody will free; leaving gave %v", leaving)
	}
}
