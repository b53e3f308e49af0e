// Package pgtest gives tests a PostgreSQL: a throw-away one, started from the installed binaries, or the one
// at the URL in SEGNO_TEST_POSTGRES. Without either a test is skipped, or fails if CI is set.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
)

// shared is the server of all the tests of one binary.
var shared struct {
	once   sync.Once
	server *Server
	err    error
}

// URL returns the address of an empty store: a schema of its own, which is dropped after the test. It has a query, so more settings
// can be added with "&". Tests share one server, which ends with the test binary.
func URL(t testing.TB) string {
	t.Helper()
	base := os.Getenv("SEGNO_TEST_POSTGRES")
	if base == "" {
		binaries := need(t)
		if shared.once.Do(func() { shared.server, shared.err = Launch(binaries, "fsync=off") }); shared.err != nil {
			t.Fatal(shared.err)
		}
		base = shared.server.URL()
	}
	address, err := url.Parse(base)
	if err != nil || address.Scheme == "" {
		t.Fatal("SEGNO_TEST_POSTGRES must be a URL, such as postgres://localhost/test")
	}
	schema := "test_" + strings.ToLower(rand.Text())
	query := address.Query()
	query.Set("schema", schema)
	address.RawQuery = query.Encode()
	t.Cleanup(func() {
		conn := connect(t, address.String())
		defer conn.Close(context.Background())
		if _, err := conn.Exec(context.Background(), "drop schema if exists "+schema+" cascade"); err != nil {
			t.Error(err)
		}
	})
	return address.String()
}

// Connect returns a connection to the database of a store's URL, which finds the store's tables by their bare names. It is closed after the test.
func Connect(t testing.TB, url string) *pgx.Conn {
	t.Helper()
	conn := connect(t, url)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func connect(t testing.TB, url string) *pgx.Conn {
	t.Helper()
	config, err := pgx.ParseConfig(url)
	if err != nil {
		t.Fatal(err)
	}
	settings := config.RuntimeParams
	if settings["search_path"] = "segno"; settings["schema"] != "" {
		settings["search_path"] = pgx.Identifier{settings["schema"]}.Sanitize()
	}
	for _, ours := range []string{"schema", "lease", "pool_max_conns"} {
		delete(settings, ours)
	}
	conn, err := pgx.ConnectConfig(context.Background(), config)
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

// Own starts a server for one test, which may stop and restart it. It is a throw-away one even if SEGNO_TEST_POSTGRES is set.
// Each setting is NAME=VALUE.
func Own(t testing.TB, settings ...string) *Server {
	t.Helper()
	s, err := Launch(need(t), settings...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func need(t testing.TB) string {
	t.Helper()
	binaries, err := Binaries()
	switch {
	case err == nil:
	case os.Getenv("CI") != "":
		t.Fatal(err)
	default:
		t.Skip(err)
	}
	return binaries
}
