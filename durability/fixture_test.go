package durability_test

import (
	"context"
	"flag"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/sqlite"
)

var generate = flag.Bool("generate", false, "write the stored fixtures that -run selects, which must not be there")

// fixture is a released store, with what made it and what must become of it.
type fixture struct {
	name  string
	cases []stored
	// files are what the processes name, other than each other.
	files map[string]string
	// fill makes the instances. finish takes their steps, and checks what their endings and calls do not show.
	fill, finish func(*rig, fixture)
}

var fixtures = []fixture{firstFixture, secondFixture}

func (f fixture) file() string { return "testdata/fixture/" + f.name + ".db" }

// stored is an instance in a fixture, with its process. Its id is its place in the list, from 1.
// The instances of one process stand together.
type stored struct {
	name, yaml string
	// child is true if the instance before it in the list has called it.
	child bool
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
	for _, f := range fixtures {
		t.Run(f.name, func(t *testing.T) {
			if *generate {
				f.generate(t)
			}
			r := newRig(t, f.releasedFile(t))
			db := openStore(t, r.file)
			f.checkAtRest(t, db)
			must(t, db.Close())
			r.pass(2 * time.Second)
			r.restart()
			f.finishStored(t, r)
		})
	}
}

// releasedFile returns a file with the fixture's bytes.
func (f fixture) releasedFile(t *testing.T) string {
	data, err := os.ReadFile(f.file())
	must(t, err)
	file := storeFile(t)
	must(t, os.WriteFile(file, data, 0o600))
	return file
}

// newRigOn is for going on with a fixture in a store that is open. It has no engine until open is called.
func newRigOn(t *testing.T, db store.Store, processes ...*segno.Process) *rig {
	r := newRig(t, "", processes...)
	r.config.Store, r.config.SequentialIDs = db, false
	r.pass(2 * time.Second)
	return r
}

// finishStored runs the fixture's instances to their ends, on an engine that started two seconds after the epoch.
func (f fixture) finishStored(t *testing.T, r *rig) {
	r.settle()
	f.finish(r, f)
	for i, s := range f.cases {
		t.Run(s.name, func(t *testing.T) {
			id := strconv.Itoa(i + 1)
			want(t, "the ending", r.ending(id), s.ending)
			want(t, "the calls", r.called(s.name), s.calls)
			history, err := r.History(t.Context(), id)
			must(t, err)
			want(t, "the first entry's time", history[0].Time, epoch.Add(time.Second))
		})
	}
}

// goOn takes the steps that come after the fixture, and sends its dead messages again.
func (f fixture) goOn(r *rig, deadMessages int) {
	for i, s := range f.cases {
		r.take(s.name, strconv.Itoa(i+1), s.after)
	}
	dead, err := r.Messages(r.t.Context(), segno.MessageFilter{Fate: segno.Dead})
	must(r.t, err)
	want(r.t, "the dead messages", len(dead), deadMessages)
	for _, message := range dead {
		_, err = r.Resend(r.t.Context(), message.ID)
		must(r.t, err)
	}
}

// replyTo returns the reply to the request of a step. It does not wait, so that a lost reply fails the test at once.
func (r *rig) replyTo(process, operation string, message int) (segno.Value, error) {
	receipt := r.send(process, operation, message, segno.IdempotencyKey(operation+" "+strconv.Itoa(message)))
	ended, end := context.WithCancel(r.t.Context())
	end()
	return r.Reply(ended, receipt.Message)
}

// firstKey returns the idempotency key of a process's first call.
func (r *rig) firstKey(process string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, call := range r.calls {
		if call.Process == process {
			return call.Key
		}
	}
	return ""
}

// checkAtRest holds that the fixture has what its cases say.
func (f fixture) checkAtRest(t *testing.T, db store.Store) {
	var rows []store.Instance
	must(t, db.View(t.Context(), func(r store.Reader) (err error) {
		rows, err = r.Instances(store.InstanceQuery{})
		return err
	}))
	want(t, "the instances", len(rows), len(f.cases))
	for i, s := range f.cases {
		if s.status == "" {
			s.status = segno.Waiting
		}
		want(t, "the instance", rows[i].Process+" "+rows[i].Status, s.name+" "+string(s.status))
		if s.name == "appended" && rows[i].AppendedBytes == 0 {
			t.Error("nothing is appended to the state")
		}
	}
}

func (f fixture) load(t *testing.T, s stored) *segno.Process {
	files := fstest.MapFS{}
	for name, text := range f.files {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	for _, c := range append(slices.Clone(f.cases), s) {
		files[c.name+".yaml"] = &fstest.MapFile{Data: []byte("segno: 1\nprocess: " + c.name + "\npartners: {p: }" + c.yaml)}
	}
	process, err := segno.LoadFS(files, s.name+".yaml")
	must(t, err)
	return process
}

// begin brings the instance of the fixture's i-th process to where it is stored.
func (f fixture) begin(r *rig, i int) {
	s := f.cases[i]
	if !s.child && !f.load(r.t, s).StartsByMessage {
		r.start(s.name, 1)
		r.settle()
	}
	r.take(s.name, strconv.Itoa(i+1), s.before)
}

func (f fixture) generate(t *testing.T) {
	r := newRig(t, storeFile(t))
	for _, s := range slices.CompactFunc(slices.Clone(f.cases), func(a, b stored) bool { return a.name == b.name }) {
		r.config.Processes = append(r.config.Processes, f.load(t, s))
	}
	r.script = func(call segno.Call) (time.Duration, error) {
		switch call.Operation {
		case "slow":
			return time.Minute, nil
		case "down":
			return 0, &segno.Fault{Name: "unavailable"}
		case "refuse":
			return 0, &segno.Fault{Name: "refused"}
		}
		return 0, nil
	}
	f.fill(r, f)
	r.close()
	must(t, sqlite.Backup(t.Context(), r.file, f.file()))
	for _, call := range r.calls {
		t.Log(call.Process, "called", call.Operation, "with the key", call.Key)
	}
}
