package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	defaultSchema = "segno"
	defaultLease  = 10 * time.Second
	shortestLease = 250 * time.Millisecond
	// longestName is where PostgreSQL would cut a name short.
	longestName = 63
)

// address is what a URL says.
type address struct {
	config *pgxpool.Config
	schema string
	lease  time.Duration
}

// errAddress quotes nothing, since in an address that cannot be parsed any part may be the password.
var errAddress = errors.New("the PostgreSQL address cannot be used: write it as postgres://USER:PASSWORD@HOST:5432/DATABASE?sslmode=require, " +
	"with any of @ / ? # % and space in the password percent-encoded, and see that its settings are valid and its files can be read")

func parseAddress(url string) (address, error) {
	url = strings.TrimSpace(url)
	config, err := pgxpool.ParseConfig(url)
	if err != nil || passwordSpills(url) {
		return address{}, errAddress
	}
	settings := config.ConnConfig.RuntimeParams
	for name := range settings {
		// A mistyped URL is read as the name of a setting, which the server would quote back.
		if strings.ContainsAny(name, ":/@") {
			return address{}, errAddress
		}
	}
	a := address{config: config, schema: cmp.Or(settings["schema"], defaultSchema), lease: defaultLease}
	if len(a.schema) > longestName {
		return address{}, fmt.Errorf("the name of the PostgreSQL schema is longer than %d bytes", longestName)
	}
	if lease, ok := settings["lease"]; ok {
		if a.lease, err = time.ParseDuration(lease); err != nil || a.lease < shortestLease || a.lease > time.Hour {
			return address{}, fmt.Errorf("the lease in the PostgreSQL address must be from %s to 1h, such as 10s", shortestLease)
		}
	}
	delete(settings, "schema")
	delete(settings, "lease")
	settings["application_name"] = cmp.Or(settings["application_name"], "segno")
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, 10*time.Second)
	// Rows are sent in binary, for which the driver must know the types of the parameters.
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheStatement
	config.AfterConnect = a.setUp
	return a, nil
}

// passwordSpills is true of a URL whose password has a bare / ? # or @, and so would be taken in part for the host or the database.
func passwordSpills(url string) bool {
	_, rest, isURL := strings.Cut(url, "://")
	at := strings.LastIndex(rest, "@")
	if !isURL || at < 0 {
		return false
	}
	beforeQuery, query, _ := strings.Cut(rest[:at], "?")
	if strings.Contains(query, "=") && strings.Contains(beforeQuery, "/") {
		// The @ is in the value of a setting.
		return false
	}
	_, password, _ := strings.Cut(rest[:at], ":")
	return strings.ContainsAny(password, "/?#@")
}

// String names the store, without the password.
func (a address) String() string {
	c := a.config.ConnConfig
	return fmt.Sprintf("PostgreSQL at %s:%d, database %s, schema %s", c.Host, c.Port, cmp.Or(c.Database, c.User), a.schema)
}

// setUp prepares a connection. Every statement here is written for an index, and must keep to it even if it was planned while
// the tables were empty. A commit must be on disk before it is reported, whatever the server's default.
func (a address) setUp(ctx context.Context, conn *pgx.Conn) error {
	acceptColumns(conn.TypeMap())
	_, err := conn.Exec(ctx, fmt.Sprintf(`set search_path = %s; set lock_timeout = 0; set idle_in_transaction_session_timeout = %d;
		set enable_seqscan = off; set enable_bitmapscan = off; set enable_hashjoin = off; set enable_mergejoin = off; set jit = off;
		set max_parallel_workers_per_gather = 0; set default_transaction_isolation = 'read committed';
		select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`,
		pgx.Identifier{a.schema}.Sanitize(), max(patience, a.lease).Milliseconds()))
	return err
}
