package durability_test

import (
	"errors"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/postgres/pgtest"
	"github.com/segno/segno/store/storecopy"
)

func TestStoredInstancesFinishOnACopy(t *testing.T) {
	t.Parallel()
	for _, f := range fixtures {
		t.Run(f.name, func(t *testing.T) {
			onEachStore(t, func(t *testing.T, fresh func(*testing.T) store.Store) { f.finishOnACopy(t, fresh(t)) })
			t.Run("postgres", func(t *testing.T) { f.finishOnACopy(t, openPostgres(t, pgtest.URL(t))) })
		})
	}
}

// finishOnACopy copies the fixture twice. The first time, it fails at the very last commit.
func (f fixture) finishOnACopy(t *testing.T, to store.Store) {
	from := openStore(t, f.releasedFile(t))
	r := newRigOn(t, to)

	_, err := storecopy.Copy(t.Context(), from, newFaultyStore(to, func(operation string, nth int) bool { return operation == commit && nth == 3 }))
	if !errors.Is(err, errInjected) {
		t.Fatalf("the first copy's error is %v", err)
	}
	if engine, err := segno.New(r.config); !errors.Is(err, store.ErrUnfinished) {
		if err == nil {
			must(t, engine.Close())
		}
		t.Errorf("an engine's error on an unfinished copy is %v", err)
	}

	totals, err := storecopy.Copy(t.Context(), from, to)
	must(t, err)
	want(t, "the instances", totals.Instances, len(f.cases))
	r.open()
	f.finishStored(t, r)
}
