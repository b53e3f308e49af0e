package durability_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/server"
	"github.com/segno/segno/store/sqlite/sqlitetest"
)

// openOn gives the rig an engine on a disk that can fail.
func (r *rig) openOn(disk *sqlitetest.Disk) {
	var err error
	r.db, err = disk.Open(r.file)
	must(r.t, err)
	r.config.Store = r.db
	r.open()
}

func TestAFullDiskGives503UntilThereIsRoom(t *testing.T) {
	t.Parallel()
	disk, r := &sqlitetest.Disk{}, newRig(t, storeFile(t), parse(t, `segno: 1
process: slow
partners: {p: }
output: ${got}
do:
  - flow: [invoke: p.first, wait: 1m]
  - {receive: go, into: got}
  - invoke: p.last`))
	r.script = func(segno.Call) (time.Duration, error) { return time.Second, nil }
	r.openOn(disk)
	web := httptest.NewServer(server.New(r.Engine, server.Config{Loopback: true, Logger: quiet}))
	defer web.Close()
	ask := func(path, key string, body any, expected int) {
		t.Helper()
		status, data, err := exchange(t.Context(), web.URL+path, key, body)
		must(t, err)
		want(t, fmt.Sprintf("%s (%s)", path, data), status, expected)
	}
	const start, send = "/v1/processes/slow/instances", "/v1/processes/slow/operations/go?instance=1"
	ask(start, "first", object{}, http.StatusCreated)
	r.settle()

	disk.SetFull(true)
	// An answer and a timer come due, and cannot be stored either.
	r.pass(time.Hour)
	ask(send, "go", "once", http.StatusServiceUnavailable)
	ask(start, "second", object{}, http.StatusServiceUnavailable)
	ask("/v1/instances/1/terminate", "", object{}, http.StatusServiceUnavailable)
	ask("/healthz", "", nil, http.StatusServiceUnavailable)
	for _, path := range []string{"/v1/instances", "/v1/instances/1", "/v1/instances/1/history", "/v1/messages", "/v1/processes", "/metrics"} {
		ask(path, "", nil, http.StatusOK)
	}

	disk.SetFull(false)
	ask("/healthz", "", nil, http.StatusOK)
	ask(send, "go", "once", http.StatusAccepted)
	r.runOut()
	want(t, "the ending", r.ending("1"), `completed "once"`)
	want(t, "the calls", r.called("slow"), []string{"first null", "last null"})
	all, err := r.List(t.Context(), segno.Filter{})
	must(t, err)
	want(t, "the instances", len(all), 1)
}

func TestAPowerCutLosesNothingAccepted(t *testing.T) {
	t.Parallel()
	disk, r := &sqlitetest.Disk{}, newRig(t, storeFile(t), parse(t, `segno: 1
process: sum
variables: {seen: []}
output: ${seen}
do:
  - while: len(seen) < input
    do: [{receive: add, into: n}, assign: {seen: "${concat(seen, [n])}"}]`))
	random, count, cuts := rand.New(rand.NewPCG(*seed, 0)), scale(60, 2000), 0
	r.openOn(disk)
	id := r.start("sum", count)
	disk.CutPower(1)
	var sent []any
	for len(sent) < count {
		_, err := r.Send(t.Context(), "sum", "add", len(sent), segno.To(id), segno.IdempotencyKey(fmt.Sprint(len(sent))))
		if !errors.Is(err, segno.ErrStore) {
			must(t, err)
			sent = append(sent, len(sent))
			continue
		}
		cuts++
		r.Close()
		r.db.Close()
		must(t, disk.RestorePower(random))
		r.openOn(disk)
		disk.CutPower(1 + random.IntN(100))
	}
	disk.CutPower(1 << 30)
	in, err := r.Wait(t.Context(), id)
	must(t, err)
	want(t, "the messages taken", in.Output.Raw(), any(sent))
	if cuts < 5 {
		t.Errorf("the power went only %d times", cuts)
	}
}
