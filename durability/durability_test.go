// Package durability_test holds the engine to the promises of docs/promises.md, with stores that fail,
// restarts at every turn, and a server that is killed.
package durability_test

import (
	"errors"
	"flag"
	"log/slog"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
	"github.com/segno/segno/store/postgres"
	"github.com/segno/segno/store/sqlite"
)

var (
	seed = flag.Uint64("seed", 1, "the seed of the orders, the failures and the kills")
	long = flag.Bool("long", false, "play more orders, failures and kills")
)

var quiet = slog.New(slog.DiscardHandler)

func scale(usually, ifLong int) int {
	if *long {
		return ifLong
	}
	return usually
}

// onEachStore runs a test that makes empty stores, once for each kind.
func onEachStore(t *testing.T, test func(t *testing.T, fresh func(*testing.T) store.Store)) {
	t.Run("memory", func(t *testing.T) {
		t.Parallel()
		test(t, func(*testing.T) store.Store { return memory.New() })
	})
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, func(t *testing.T) store.Store { return openStore(t, storeFile(t)) })
	})
}

func storeFile(t testing.TB) string { return filepath.Join(t.TempDir(), "segno.db") }

func openStore(t testing.TB, file string) *sqlite.Store {
	t.Helper()
	db, err := sqlite.Open(file)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func openPostgres(t testing.TB, url string) *postgres.Store {
	t.Helper()
	db, err := postgres.Open(t.Context(), url)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func parse(t testing.TB, yaml string) *segno.Process {
	t.Helper()
	process, err := segno.Parse("process.yaml", []byte(yaml))
	must(t, err)
	return process
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T any](t testing.TB, what string, got, expected T) {
	t.Helper()
	if !reflect.DeepEqual(got, expected) {
		t.Fatalf("%s:\n got %+v\nwant %+v", what, got, expected)
	}
}

// faultName returns the name of the fault in an error, or "".
func faultName(err error) string {
	if fault, ok := errors.AsType[*segno.Fault](err); ok {
		return fault.Name
	}
	return ""
}

func wantError(t testing.TB, err, expected error) {
	t.Helper()
	if !errors.Is(err, expected) {
		t.Fatalf("the error is %v, want %v", err, expected)
	}
}
