package durability_test

import (
	"flag"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/sqlite"
)

var generate = flag.Bool("generate", false, "write the stored fixture, if it is not there")

const fixtureFile = "testdata/fixture/1.db"

// stored is a process with one instance in the fixture. Its instance's id is its place in the list, from 1.
type stored struct {
	name, yaml string
	// A step is a command, or "OP VALUE" for a message, which "@OP VALUE" addresses to the instance.
	// A process that messages start is started by the first, and any other directly.
	before, after []string
	// status is the instance's in the fixture, if not waiting.
	status segno.Status
	// ending is the status and output, and calls are those made after the fixture is opened.
	ending string
	calls  []string
}

func (r *rig) take(process, id string, steps []string) {
	for _, step := range steps {
		operation, text, isMessage := strings.Cut(step, " ")
		body, _ := segno.ParseValue([]byte(text))
		var err error
		switch operation, addressed := strings.CutPrefix(operation, "@"); {
		case !isMessage:
			err = r.Command(r.t.Context(), id, interp.Command(step))
		case addressed:
			_, err = r.Send(r.t.Context(), process, operation, body, segno.To(id))
		default:
			_, err = r.Send(r.t.Context(), process, operation, body, segno.IdempotencyKey(step))
		}
		if err != nil {
			r.t.Fatalf("%s: %s: %v", process, step, err)
		}
		r.settle()
	}
}

func TestStoredInstancesStillFinish(t *testing.T) {
	t.Parallel()
	if *generate {
		generateFixture(t)
	}
	r := newRig(t, releasedFile(t))
	checkAtRest(t, r.file)
	r.pass(2 * time.Second)
	r.restart()
	finishStored(t, r)
}

// releasedFile returns a file with the fixture's bytes.
func releasedFile(t *testing.T) string {
	data, err := os.ReadFile(fixtureFile)
	must(t, err)
	file := storeFile(t)
	must(t, os.WriteFile(file, data, 0o600))
	return file
}

// finishStored runs the fixture's instances to their ends, on an engine that started two seconds after the epoch.
func finishStored(t *testing.T, r *rig) {
	r.settle()
	_, err := r.Send(t.Context(), "versioned", "finish", object{"id": "not a number"})
	want(t, "the refusal by the old version's schema file", faultName(err), "invalidMessage")
	for i, s := range storedCases {
		r.take(s.name, strconv.Itoa(i+1), s.after)
	}
	dead, err := r.Messages(t.Context(), segno.MessageFilter{Fate: segno.Dead})
	must(t, err)
	want(t, "the dead messages", len(dead), 1)
	_, err = r.Resend(t.Context(), dead[0].ID)
	must(t, err)
	reply, err := r.Request(t.Context(), "request", "ask", 4, segno.IdempotencyKey("ask 4"))
	must(t, err)
	want(t, "the reply to a request that was open", reply.String(), "44")
	r.runOut()

	for i, s := range storedCases {
		t.Run(s.name, func(t *testing.T) {
			id := strconv.Itoa(i + 1)
			want(t, "the ending", r.ending(id), s.ending)
			want(t, "the calls", r.called(s.name), s.calls)
			history, err := r.History(t.Context(), id)
			must(t, err)
			want(t, "the first entry's time", history[0].Time, epoch.Add(time.Second))
		})
	}
	inFlight := r.calls[slices.IndexFunc(r.calls, func(c segno.Call) bool { return c.Process == "in-flight" })]
	want(t, "the key of the call that was in flight", inFlight.Key, inFlightKey)
}

// checkAtRest holds that the fixture has what its cases say.
func checkAtRest(t *testing.T, file string) {
	db := openStore(t, file)
	defer db.Close()
	var rows []store.Instance
	must(t, db.View(t.Context(), func(r store.Reader) (err error) {
		rows, err = r.Instances(store.InstanceQuery{})
		return err
	}))
	for i, s := range storedCases {
		if s.status == "" {
			s.status = segno.Waiting
		}
		want(t, "the instance", rows[i].Process+" "+rows[i].Status, s.name+" "+string(s.status))
		if s.name == "appended" && rows[i].AppendedBytes == 0 {
			t.Error("nothing is appended to the state")
		}
	}
}

func loadStored(t *testing.T, s stored) *segno.Process {
	process, err := segno.LoadFS(fstest.MapFS{
		s.name + ".yaml": {Data: []byte("segno: 1\nprocess: " + s.name + "\npartners: {p: }" + s.yaml)},
		"finish.json":    {Data: []byte(`{"type": "object", "properties": {"id": {"type": "integer"}}}`)},
	}, s.name+".yaml")
	must(t, err)
	return process
}

func generateFixture(t *testing.T) {
	r := newRig(t, storeFile(t))
	for _, s := range storedCases {
		r.config.Processes = append(r.config.Processes, loadStored(t, s))
	}
	r.script = func(call segno.Call) (time.Duration, error) {
		switch call.Operation {
		case "slow":
			return time.Minute, nil
		case "down":
			return 0, &segno.Fault{Name: "unavailable"}
		}
		return 0, nil
	}
	// The store stops after the last instance's first step, which leaves that one running.
	var stopped atomic.Bool
	r.fails = func(operation string, _ int) bool { return operation == begin && stopped.Load() }
	r.config.OnHistory = func(e segno.Entry) { stopped.Store(e.Instance == strconv.Itoa(len(storedCases))) }
	r.config.Limits.HistoryHead, r.config.Limits.HistoryTail = 20, 20
	r.restart()
	r.send("dead", "go", 1)
	r.pass(time.Second)
	r.settle()

	for i, s := range storedCases {
		if s.name == "running" {
			r.config.Processes[slices.IndexFunc(storedCases, func(s stored) bool { return s.name == "versioned" })] = loadStored(t, newerVersion)
			must(t, r.Reload(t.Context(), r.config.Processes, nil))
			r.settle()
			r.start(s.name, nil)
			break
		}
		if !r.config.Processes[i].StartsByMessage {
			r.start(s.name, 1)
			r.settle()
		}
		r.take(s.name, strconv.Itoa(i+1), s.before)
	}
	r.close()
	must(t, sqlite.Backup(t.Context(), r.file, fixtureFile))
	t.Log("in flight:", r.calls[slices.IndexFunc(r.calls, func(c segno.Call) bool { return c.Process == "in-flight" })].Key)
}
