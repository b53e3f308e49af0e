package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/segno/segno/server/api"
	"github.com/segno/segno/store/postgres/pgtest"
)

func TestAStoreIsCopiedToAFile(t *testing.T) {
	moveStore(newSite(t, map[string]string{"order.yaml": orderProcess}), "copy.db")
}

func TestAStoreIsCopiedToPostgreSQL(t *testing.T) {
	moveStore(newSite(t, map[string]string{"order.yaml": orderProcess}), pgtest.URL(t))
}

// moveStore starts an order on segno.db, and ends it on a copy.
func moveStore(s *site, to string) {
	d := s.serve(".")
	_, _, err := d.request("POST", "/v1/processes/order/operations/place", `{"id":1}`, http.Header{})
	s.check(err)
	id := decoded[api.Instances](s, "list").Instances[0].ID
	s.match(s.exits(1, "store", "copy", "segno.db", to), "segno.db is in use.*stop that server first$")
	s.check(d.cmd.Process.Signal(syscall.SIGTERM))
	s.check(d.cmd.Wait())

	before, err := os.ReadFile(filepath.Join(s.dir, "segno.db"))
	s.check(err)
	s.match(s.segno("store", "copy", "segno.db", to), "^Copied and verified", "versions +1$", "instances +1$", "keys +1$", "messages +1$")
	s.match(s.exits(1, "store", "copy", "segno.db", to), "the target is not empty")
	if after, err := os.ReadFile(filepath.Join(s.dir, "segno.db")); err != nil || string(after) != string(before) {
		s.Errorf("the source has changed, or %v", err)
	}

	d = s.serve(".", "--store", to)
	s.match(s.exits(1, "store", "copy", "segno.db", to), "in use|another engine is using")
	_, _, err = d.request("POST", "/v1/processes/order/operations/pay", `{"id":1}`, http.Header{})
	s.check(err)
	d.completes(id, `"first"`)
}

func TestStoreCopyRefusals(t *testing.T) {
	s := newSite(t, map[string]string{"notes.txt": "not a store", "empty.db": ""})
	const url = "mysql://ann:hunter2@localhost/flows"
	for _, c := range []struct {
		code          int
		args, message string
	}{
		{2, "", "needs a command"},
		{2, url + " copy.db", "needs a command"},
		{2, "copy " + url, "needs two stores"},
		{1, "copy " + url + " copy.db", "URL"},
		{1, "copy postgres://ann:hunter2@localhost/flows copy.db", "but not from"},
		{1, "copy missing.db copy.db", "missing.db: no such file"},
		{1, "copy empty.db copy.db", "empty.db is empty"},
		{1, "copy notes.txt copy.db", "not a Segno store"},
		{1, "copy notes.txt ./notes.txt", "the same file"},
		{1, "copy notes.txt memory", "in memory"},
	} {
		output := s.exits(c.code, strings.Fields("store "+c.args)...)
		if s.match(output, c.message); strings.Contains(output, "hunter2") {
			t.Errorf("the password is in %q", output)
		}
	}
	if files, err := os.ReadDir(s.dir); len(files) != 2 {
		t.Errorf("the folder has %v, %v", files, err)
	}
}
