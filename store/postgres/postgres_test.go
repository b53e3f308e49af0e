package postgres_test

import (
	"net/url"
	"strings"
	"sync"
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

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantRefusal(t *testing.T, url, want string) {
	t.Helper()
	s, err := postgres.Open(t.Context(), url)
	if err == nil {
		s.Close()
	}
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
		t.Errorf("the error is %v, want one with %q and no password", err, want)
	}
}

func TestNodesThatStartTogetherMigrateOnce(t *testing.T) {
	url := pgtest.URL(t)
	var all sync.WaitGroup
	for range 6 {
		all.Go(func() {
			if s, err := postgres.Open(t.Context(), url); err != nil {
				t.Error(err)
			} else {
				s.Close()
			}
		})
	}
	all.Wait()
	var rows int
	must(t, pgtest.Connect(t, url).QueryRow(t.Context(), "select count(*) from store").Scan(&rows))
	if rows != 1 {
		t.Errorf("the store was begun %d times", rows)
	}
}

func TestASchemaThatIsNotThisReleasesIsRefused(t *testing.T) {
	url := pgtest.URL(t)
	open(t, url)
	db := pgtest.Connect(t, url)
	_, err := db.Exec(t.Context(), "insert into segno_migrations values (999)")
	must(t, err)
	wantRefusal(t, url, "has format 999")
	_, err = db.Exec(t.Context(), "drop table segno_migrations")
	must(t, err)
	wantRefusal(t, url, "tables of another program")
}

func TestNoErrorHasThePassword(t *testing.T) {
	server := pgtest.Own(t)
	right, err := url.Parse(server.URL())
	must(t, err)
	at := "@" + right.Host + "/postgres?sslmode=disable"
	for address, want := range map[string]string{
		"postgres://segno:hunter2" + at:                                           "password authentication failed",
		"postgres://segno" + at + "&password=hunter@2":                            "password authentication failed",
		"host=127.0.0.1 user=segno password=hunter2 port=" + right.Port():         "password authentication failed",
		"postgres://segno:hunter2" + at + "&lease=1":                              "lease",
		"postgres://segno:hunter2" + at + "&schema=" + strings.Repeat("s", 64):    "longer than 63",
		"postgres://segno:hunter2" + strings.Replace(at, "disable", "require", 1): "TLS",
		"postgres://segno:1/hunter2" + at:                                         "cannot be used",
		"postgres://segno:a@hunter2" + at:                                         "cannot be used",
		"postgres://segno:hunter%zz" + at:                                         "cannot be used",
		"postgres:segno:hunter2" + at:                                             "cannot be used",
		"password='hunter2":                                                       "cannot be used",
	} {
		wantRefusal(t, address, want)
	}
	password, _ := right.User.Password()
	if name := open(t, server.URL()+"&schema=Odd%22name").String(); strings.Contains(name, password) || !strings.HasSuffix(name, `schema Odd"name`) {
		t.Errorf("the store is called %s", name)
	}
}
