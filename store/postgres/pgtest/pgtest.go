// Package pgtest gives tests a PostgreSQL: a throw-away one, started from the installed binaries, or the one
// at the URL in SEGNO_TEST_POSTGRES. Without either a test is skipped, or fails if CI is set.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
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
		// The more processors there are, the more tests run at once, and the larger their pools.
		if shared.once.Do(func() { shared.server, shared.err = Launch(binaries, "fsync=off", "max_connections=500") }); shared.err != nil {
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
	t.Cleanup(func() { drop(t, address.String(), schema) })
	return address.String()
}

// drop tries again after a deadlock, as the server may still be running the last statements of a node that was killed.
func drop(t testing.TB, url, schema string) {
	const deadlockDetected = "40P01"
	conn := connect(t, url)
	defer conn.Close(context.Background())
	for {
		_, err := conn.Exec(context.Background(), "drop schema if exists "+schema+" cascade")
		if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.Code == deadlockDetected {
			continue
		}
		if err != nil {
			t.Error(err)
		}
		return
	}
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
