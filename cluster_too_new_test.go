package segno_test

import (
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/store/postgres/pgtest"
)

// oldAndUpgraded makes two nodes, the first of which can load none of the files that only the second has.
func oldAndUpgraded(t *testing.T, config segno.Config, before, after []*segno.Process) (old, upgraded *node) {
	t.Helper()
	url := pgtest.URL(t)
	old = nodeOf(t, url, config, before...)
	old.tooOld.Store(true)
	return old, nodeOf(t, url, config, after...)
}

func TestClusterLeavesAStepThatUsesWhatIsTooNew(t *testing.T) {
	const caller = "uses: [q.yaml]\nvariables: {got: none}\noutput: ${got}\ndo: [receive: go, {call: q, into: got}]"
	for name, version := range map[string]func(string) files{
		"process":   func(v string) files { return files{"p": caller, "q": "output: " + v + "\ndo: [wait: 1ms]"} },
		"microflow": func(v string) files { return files{"p": caller, "q": "durable: false\noutput: " + v + "\ndo: [empty]"} },
		"table":     deciding,
	} {
		t.Run(name, func(t *testing.T) {
			old, upgraded := oldAndUpgraded(t, segno.Config{}, version("old").load(t, "p"), version("new").load(t, "p"))
			id := old.start(nil)
			_, err := old.Send(t.Context(), "p", "go", nil, segno.To(id))
			wantError(t, err, segno.ErrStore)
			upgraded.send("go", nil, segno.To(id))
			wantSame(t, "the output", old.output(id), `"new"`)
		})
	}
}

func TestClusterDoesNotPublishPastAProcessThatIsTooNew(t *testing.T) {
	const subscriber = "do: [{receive: news, createInstance: true}]"
	f := files{"p": subscriber, "q": subscriber}
	old, upgraded := oldAndUpgraded(t, segno.Config{}, f.load(t, "p"), f.load(t, "p", "q"))
	wantError(t, errorOf(old.Publish(t.Context(), "news", 1, segno.IdempotencyKey("k"))), segno.ErrStore)
	upgraded.must(errorOf(upgraded.Publish(t.Context(), "news", 1, segno.IdempotencyKey("k"))))
	wantSame(t, "the number of instances", old.count(""), 2)
}

func TestClusterLeavesAnEarlierVersionWhileSomeNodeCanLoadIt(t *testing.T) {
	version := func(v string) []*segno.Process {
		return files{"p": "output: " + v + "\ndo: [receive: go, wait: 20ms]"}.load(t, "p")
	}
	old, upgraded := oldAndUpgraded(t, segno.Config{}, version("old"), version("new"))
	first, second := upgraded.start(nil), upgraded.start(nil)
	upgraded.reload(version("old")...)
	alsoOld := nodeOf(t, old.url, segno.Config{}, version("old")...)
	alsoOld.tooOld.Store(true)
	alsoOld.restart()

	wantError(t, errorOf(old.Send(t.Context(), "p", "go", nil, segno.To(first))), segno.ErrStore)
	upgraded.send("go", nil, segno.To(first))
	wantSame(t, "the output", old.output(first), `"new"`)

	// Once no node can load it, to wait would hold up the sender for ever.
	upgraded.close()
	wantSame(t, "the fate", old.send("go", nil, segno.To(second)).Fate, segno.Held)
	wantSame(t, "the number of suspended instances", old.count(segno.Suspended), 1)
	old.must(old.Terminate(t.Context(), second))
}

func TestClusterKeepsTimersAndAnswersWhoseStepsAreTooNew(t *testing.T) {
	for _, before := range []string{"wait: 1ms", "invoke: s.a"} {
		t.Run(before, func(t *testing.T) {
			version := func(v string) []*segno.Process {
				return files{
					"p": "uses: [q.yaml]\npartners: {s: }\nvariables: {got: none}\noutput: ${got}\ndo: [" + before + ", {call: q, into: got}]",
					"q": "output: " + v + "\ndo: [empty]", "other": "do: [wait: 100ms]",
				}.load(t, "p", "other")
			}
			old, upgraded := oldAndUpgraded(t, segno.Config{Partners: (&spy{}).partners()}, version("old"), version("new"))
			upgraded.close()
			id := old.start(nil)
			other, err := old.Start(t.Context(), "other", nil)
			old.must(err)
			old.output(other)
			wantSame(t, "the number of waiting instances", old.count(segno.Waiting), 1)
			old.close()
			upgraded.restart()
			wantSame(t, "the output", upgraded.output(id), `"new"`)
		})
	}
}
