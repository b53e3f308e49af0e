package durability_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno"
)

const keyedYAML = `process: keyed
correlationSets:
  k: {open: message.a, close: message.a}
output: ${last.text}
do:
  - {receive: open, createInstance: true, correlate: k}
  - {receive: close, into: last, correlate: k}
`

type object = map[string]any

func TestANewCorrelationKeyStrandsNoInstance(t *testing.T) {
	t.Parallel()
	r := run(t, keyedYAML)
	old := r.send("keyed", "open", object{"a": 1}).Instance
	r.send("keyed", "close", object{"a": 7, "b": 2, "text": "held before the change"})

	r.config.Processes = []*segno.Process{parse(t, "segno: 1\n"+strings.ReplaceAll(keyedYAML, "message.a", "message.b"))}
	r.restart()
	early := r.send("keyed", "open", object{"b": 2}).Instance
	late := r.send("keyed", "open", object{"b": 3}).Instance
	r.restart()
	r.send("keyed", "close", object{"a": 3, "b": 1, "text": "each key in the wrong version"})
	r.send("keyed", "close", object{"a": 1, "text": "old"})
	r.send("keyed", "close", object{"b": 3, "text": "new"})
	want(t, "the endings", []string{r.ending(old), r.ending(early), r.ending(late)},
		[]string{`completed "old"`, `completed "held before the change"`, `completed "new"`})
}

func TestNULIsACharacterLikeAnyOther(t *testing.T) {
	t.Parallel()
	r := run(t, keyedYAML)
	keys := []string{"a", "a\x00", "a\x00b", "a\x00c", "\x00", strings.Repeat("\x00", 500) + "a", strings.Repeat("\x00", 500) + "b"}
	var ids []string
	for i, key := range keys {
		closing := func() {
			r.send("keyed", "close", object{"a": key, "text": key, key: key}, segno.IdempotencyKey(key))
		}
		if i%2 == 0 {
			closing()
		}
		r.restart()
		ids = append(ids, r.send("keyed", "open", object{"a": key}).Instance)
	}
	r.restart()
	for i, key := range keys {
		receipt := r.send("keyed", "close", object{"a": key, "text": key}, segno.IdempotencyKey(key))
		want(t, "the instance that took it", receipt.Instance, ids[i])
		in, err := r.Wait(t.Context(), ids[i])
		must(t, err)
		want(t, "the output", in.Output.Raw(), any(key))
		found, err := r.List(t.Context(), segno.Filter{Key: key})
		must(t, err)
		want(t, fmt.Sprintf("found by %q", key), found, []segno.Summary{in.Summary})
	}
}

func TestEndlessLoopsStarveNoOtherAndCanBeTerminated(t *testing.T) {
	t.Parallel()
	r := run(t,
		"process: busy\ndo: [{while: 'true', do: [empty]}]",
		"process: restless\ndo: [{while: 'true', do: [wait: 0s]}]",
		"process: chatty\npartners: {p: }\ndo: [{while: 'true', do: [invoke: p.ping]}]",
		"process: modest\npartners: {p: }\noutput: ${got}\ndo: [wait: 1ms, invoke: p.ask, {receive: go, into: got}]",
	)
	// Loops take turns by the clock, so it must run.
	r.config.Now = nil
	r.restart()
	loops := []string{r.start("busy", nil), r.start("busy", nil), r.start("restless", nil), r.start("chatty", nil)}
	for round := range 2 {
		id := r.start("modest", nil)
		r.send("modest", "go", round, segno.To(id))
		in, err := r.Wait(t.Context(), id)
		must(t, err)
		want(t, "the output", in.Output.Raw(), any(round))
		r.restart()
	}
	for _, id := range loops {
		must(t, r.Terminate(t.Context(), id))
	}
	r.restart()
	want(t, "what is due", r.settle(), time.Time{})
	for _, id := range loops {
		want(t, "the ending", r.ending(id), "terminated null")
	}
}

func TestTimersMissedInDowntimeFireInOrder(t *testing.T) {
	t.Parallel()
	r := run(t, `process: timers
partners: {p: }
do:
  - forEach: minutes
    in: ${input}
    parallel: true
    do: [wait: "${minutes}m", {invoke: p.rang, with: "${minutes}"}]`)
	// There are more than one commit takes, and each instance's are spread among the others'.
	const instances, each = 100, 4
	minutes := rand.New(rand.NewPCG(*seed, 0)).Perm(instances * each)
	var inOrder []string
	for i := range minutes {
		minutes[i]++
		inOrder = append(inOrder, fmt.Sprint("rang ", i+1))
	}
	for i := range instances {
		r.start("timers", minutes[i*each:(i+1)*each])
	}
	r.close()
	r.pass(100*time.Minute - time.Nanosecond)
	r.restart()
	r.settle()
	want(t, "the timers that were due", r.called("timers"), inOrder[:99])
	r.close()
	r.pass(10 * 365 * 24 * time.Hour)
	r.restart()
	r.settle()
	want(t, "all the timers", r.called("timers"), inOrder)
}

func TestTimersOfOneInstantFireInTheOrderOfTheirSetting(t *testing.T) {
	t.Parallel()
	r := run(t, `process: midnight
partners: {p: }
do: [wait: {until: 2030-01-02}, {invoke: p.rang, with: "${input}"}]`)
	var inOrder []string
	for i := range 9 {
		if i%3 == 0 {
			r.restart()
		}
		r.start("midnight", i)
		inOrder = append(inOrder, fmt.Sprint("rang ", i))
	}
	r.runOut()
	want(t, "the calls", r.called("midnight"), inOrder)
}

func TestOfStartsThatRaceForAKeyOneWins(t *testing.T) {
	t.Parallel()
	r := run(t, keyedYAML, "process: direct\ndo: [wait: 1d]")
	const keys, rivals = 20, 8
	var opened, started [keys][rivals]string
	must(t, inParallel(keys*rivals, rivals, func(i int) (err error) {
		key, rival := i/rivals, i%rivals
		_, err = r.Send(t.Context(), "keyed", "open", object{"a": key})
		if opened[key][rival] = faultName(err); err != nil && faultName(err) == "" {
			return err
		}
		started[key][rival], err = r.Start(t.Context(), "direct", nil, segno.IdempotencyKey(fmt.Sprint(key)))
		return err
	}))
	for key := range keys {
		want(t, "the refusals", strings.Join(opened[key][:], ""), strings.Repeat("duplicate", rivals-1))
		want(t, "the ids", strings.Join(started[key][:], ""), strings.Repeat(started[key][0], rivals))
	}
	all, err := r.List(t.Context(), segno.Filter{})
	must(t, err)
	want(t, "the instances", len(all), 2*keys)
}

func TestATerminateInDoubtStillStopsTheCallsInLine(t *testing.T) {
	t.Parallel()
	r := newRig(t, storeFile(t), parse(t, `segno: 1
process: charges
partners: {p: }
do: [{forEach: i, from: 1, to: 5, parallel: true, do: [{invoke: p.charge, with: "${i}"}]}]`))
	r.config.Limits.Concurrency = 1
	r.script = func(segno.Call) (time.Duration, error) { return time.Second, nil }
	r.restart()
	id := r.start("charges", nil)
	r.settle()
	next := r.faulty.uses[committed] + 1
	r.fails = func(operation string, nth int) bool { return operation == committed && nth == next }
	wantError(t, r.Terminate(t.Context(), id), segno.ErrStore)
	r.runOut()
	want(t, "the ending", r.ending(id), "terminated null")
	want(t, "the calls", r.called("charges"), []string{"charge 1"})
}

func TestAReloadInDoubtStrandsNoInstanceOfItsVersion(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := run(t, "process: job\ndo: [empty]")
		newer := []*segno.Process{parse(t, "segno: 1\nprocess: job\npartners: {p: }\noutput: new\ndo: [wait: 1s, invoke: p.work]")}
		r.settle()
		// Settle takes the engine to the gate, so the commit after that one has both the reload and the start.
		release, shared := r.faulty.hold(), r.faulty.uses[committed]+2
		r.fails = func(operation string, nth int) bool { return operation == committed && nth == shared }
		go r.settle()
		synctest.Wait()
		errs := make(chan error, 2)
		go func() { errs <- r.Reload(t.Context(), newer, nil) }()
		synctest.Wait()
		go func() {
			_, err := r.Start(t.Context(), "job", nil)
			errs <- err
		}()
		synctest.Wait()
		release()
		wantError(t, <-errs, segno.ErrStore)
		wantError(t, <-errs, segno.ErrStore)
		r.runOut()
		want(t, "the ending", r.ending("1"), `completed "new"`)
	})
}
