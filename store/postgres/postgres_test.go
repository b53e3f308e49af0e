package postgres_test

import (
	"testing"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/postgres"
	"github.com/segno/segno/store/postgres/pgtest"
	"github.com/segno/segno/store/storetest"
)

func open(t testing.TB, url string) *postgres.Store {
	t.Helper()
	s, err := postgres.Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return open(t, pgtest.URL(t)) })
}
