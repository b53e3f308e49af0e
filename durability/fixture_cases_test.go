package durability_test

import (
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/segno/segno"
)

var firstFixture = fixture{
	name: "1", cases: firstCases, fill: fillFirst, finish: finishFirst,
	files: map[string]string{"finish.json": `{"type": "object", "properties": {"id": {"type": "integer"}}}`},
}

// inFlightKey is the idempotency key with which the first instance made its call.
const inFlightKey = "1-5"

var newerVersion = stored{name: "versioned", yaml: "\ndo: [empty]"}

// firstCases are what is in 1.db. While that was made, p.slow did not answer and p.down was unavailable.
var firstCases = []stored{
	{name: "in-flight", ending: "completed 7", calls: []string{"slow 7"}, yaml: `
output: ${got}
do: [{invoke: p.slow, with: 7, into: got}]`},

	{name: "retrying-call", ending: "completed null", calls: []string{"down 1"}, yaml: `
do: [{invoke: p.down, with: 1, retry: {attempts: 3, delay: 1h}}]`},

	{name: "retrying-scope", ending: "completed null", calls: []string{"a 1", "down 2"}, yaml: `
do:
  - scope: again
    retry: {attempts: 2, delay: 1h}
    do: [{invoke: p.a, with: 1, compensationHandler: [invoke: p.undo]}, {invoke: p.down, with: 2}]`},

	{
		name: "values", after: []string{"@go 0"},
		ending: `completed [10.50,"2030-02-01T00:00:01Z","b",{"list":[null,true,-1,"é"]}]`, yaml: `
namespaces: {n: "urn:n"}
variables:
  price: 10.50
  began: ${now()}
  month: ${duration("P1M")}
  doc: {$xml: '<n:a xmlns:n="urn:n"><n:b>b</n:b></n:a>'}
  data: {list: [null, true, -1, é]}
output: ${[price, began + month, xpath(doc, "n:b"), data]}
do: [receive: go]`,
	},

	{name: "timers", ending: `completed ["tick","tick","alarm","timeout"]`, yaml: `
variables: {seen: []}
output: ${seen}
do:
  - scope: limited
    timeout: 170m
    faultHandlers: [{catch: timeout, do: [assign: {seen: '${concat(seen, [fault.name])}'}]}]
    eventHandlers: [{onAlarm: {repeatEvery: 1h}, do: [assign: {seen: '${concat(seen, ["tick"])}'}]}]
    do:
      - pick:
          - {onMessage: never, do: [exit]}
          - {onAlarm: 150m, do: [assign: {seen: '${concat(seen, ["alarm"])}'}]}
      - wait: 1d`},

	{name: "links", after: []string{"@go 0"}, ending: "completed null", calls: []string{"joined 1"}, yaml: `
do:
  - flow:
      - {receive: go, sources: [late]}
      - {empty: , sources: [early]}
      - {empty: , sources: {never: "false"}}
      - switch: [{when: "false", do: [{invoke: p.dead, targets: [late], sources: [dead]}]}]
      - {invoke: p.joined, with: 1, targets: [early, never, dead], joinCondition: "early && !never && !dead"}
    links: [late, early, never, dead]
    suppressJoinFailure: true`},

	{name: "loops", before: []string{"@go 0"}, after: []string{"@go 0", "@go 0", "@go 0"}, ending: "completed [4,[10,20,30]]", yaml: `
variables: {rounds: 0, tens: }
output: ${[rounds, tens]}
do:
  - flow:
      - while: rounds < 4
        do: [{repeatUntil: rounds % 2 == 0, do: [receive: go, assign: {rounds: "${rounds + 1}"}]}]
      - forEach: i
        in: [1, 2, 3, 4, 5]
        parallel: 2
        completeAfter: 3
        collect: ${i * 10}
        into: tens
        do: [wait: "${i - 1}h"]`},

	{name: "isolated", after: []string{"@go 0"}, ending: "completed null", calls: []string{"first 1", "second 2"}, yaml: `
do:
  - flow:
      - {scope: a, isolated: true, do: [receive: go, {invoke: p.first, with: 1}]}
      - {scope: b, isolated: true, do: [{invoke: p.second, with: 2}]}`},

	{name: "event", before: []string{"@note 5"}, after: []string{"@go 0"}, ending: "completed null", calls: []string{"noted 5"}, yaml: `
eventHandlers: [{onEvent: note, into: n, do: [wait: 1h, {invoke: p.noted, with: "${n}"}]}]
do: [receive: go]`},

	{name: "undo-owed", after: []string{"cancel"}, ending: "cancelled null", calls: []string{"undo 2", "undo 1"}, yaml: `
do:
  - {forEach: i, from: 1, to: 2, do: [{invoke: p.a, with: "${i}", compensationHandler: [{invoke: p.undo, with: "${request}"}]}]}
  - receive: never`},

	{name: "catching", ending: `completed ["broke",3]`, calls: []string{"slow 2", "undo 1"}, yaml: `
variables: {caught: }
output: ${caught}
faultHandlers: [catchAll: [compensate, assign: {caught: "${[fault.name, fault.data]}"}]]
do:
  - {invoke: p.a, compensationHandler: [{invoke: p.undo, with: 1}]}
  - {invoke: p.b, compensationHandler: [{invoke: p.slow, with: 2}]}
  - {throw: broke, with: 3}`},

	{name: "stopping", ending: "faulted null", calls: []string{"slow 1", "undo 1", "tidy 2"}, yaml: `
do:
  - flow:
      - {invoke: p.slow, with: 1, compensationHandler: [{invoke: p.undo, with: "${request}"}]}
      - {scope: s, terminationHandler: [wait: 1h, {invoke: p.tidy, with: 2}], do: [receive: never]}
      - throw: broke`},

	{name: "cancelling", before: []string{"cancel"}, ending: "cancelled null", calls: []string{"tidy 1"}, yaml: `
do: [{scope: s, terminationHandler: [wait: 1h, {invoke: p.tidy, with: 1}], do: [receive: never]}]`},

	{name: "failed-undo", status: segno.Suspended, after: []string{"retry"}, ending: "faulted null", calls: []string{"down 2", "undo 1"}, yaml: `
do:
  - {invoke: p.a, compensationHandler: [{invoke: p.undo, with: 1}]}
  - {invoke: p.b, compensationHandler: [{invoke: p.down, with: 2}]}
  - throw: broke`},

	{name: "suspended", status: segno.Suspended, before: []string{"suspend", "@go 9"}, after: []string{"resume"}, ending: "completed 9", yaml: `
output: ${got}
do: [{receive: go, into: got}]`},

	{name: "request", before: []string{"ask 4"}, after: []string{"@go 0"}, ending: "completed null", yaml: `
do: [{receive: ask, createInstance: true, into: n}, receive: go, {reply: ask, with: "${n * 11}"}]`},

	{
		name: "held", before: []string{"open 1", `item {"key":1,"n":"for it"}`, `item {"key":2,"n":"early"}`}, after: []string{"open 1", "@go 0"},
		ending: `completed ["for it","early"]`, yaml: `
correlationSets: {first: {open: message, item: message.key}, second: {p.claim: message, item: message.key}}
output: ${[a.n, b.n]}
do:
  - {receive: open, createInstance: true, correlate: first}
  - receive: go
  - {receive: item, into: a, correlate: first}
  - {invoke: p.claim, with: 2, correlate: second}
  - {receive: item, into: b, correlate: second}`, calls: []string{"claim 2"},
	},

	{name: "dead", before: []string{"open 1"}, ending: "completed 1", yaml: `
operations: {go: {hold: 1s}}
correlationSets: {k: {open: message, go: message}}
output: ${got}
do: [{receive: open, createInstance: true, correlate: k}, {receive: go, into: got, correlate: k}]`},

	{name: "appended", before: []string{"@add 1", "@add 20"}, after: []string{"@add 300"}, ending: "completed [321,3000]", yaml: `
variables: {ballast: '${repeat("x", 3000)}', total: 0}
output: ${[total, len(ballast)]}
do: [{while: total < 100, do: [{receive: add, into: n}, assign: {total: "${total + n}"}]}]`},

	{name: "versioned", before: []string{`open {"id":5}`}, after: []string{`finish {"id":5}`}, ending: `completed "old"`, yaml: `
operations: {finish: {schema: finish.json}}
correlationSets: {k: {open: message.id, finish: message.id}}
output: old
do: [{receive: open, createInstance: true, correlate: k}, {receive: finish, correlate: k}]`},

	{name: "ended", status: segno.Completed, ending: "completed 1", yaml: "\noutput: ${input}\ndo: [empty]"},

	{name: "running", status: segno.Running, ending: "completed 1500", yaml: `
variables: {n: 0}
output: ${n}
do: [{while: n < 1500, do: [assign: {n: "${n + 1}"}]}]`},
}

func fillFirst(r *rig, f fixture) {
	// The store stops after the last instance's first step, which leaves that one running.
	var stopped atomic.Bool
	r.fails = func(operation string, _ int) bool { return operation == begin && stopped.Load() }
	r.config.OnHistory = func(e segno.Entry) { stopped.Store(e.Instance == strconv.Itoa(len(f.cases))) }
	r.config.Limits.HistoryHead, r.config.Limits.HistoryTail = 20, 20
	r.restart()
	r.send("dead", "go", 1)
	r.pass(time.Second)
	r.settle()

	for i := range len(f.cases) - 1 {
		f.begin(r, i)
	}
	r.config.Processes[slices.IndexFunc(f.cases, func(s stored) bool { return s.name == "versioned" })] = f.load(r.t, newerVersion)
	must(r.t, r.Reload(r.t.Context(), r.config.Processes, nil))
	r.settle()
	r.start("running", nil)
}

func finishFirst(r *rig, f fixture) {
	t := r.t
	_, err := r.Send(t.Context(), "versioned", "finish", object{"id": "not a number"})
	want(t, "the refusal by the old version's schema file", faultName(err), "invalidMessage")
	f.goOn(r, 1)
	reply, err := r.replyTo("request", "ask", 4)
	must(t, err)
	want(t, "the reply to a request that was open", reply.String(), "44")
	r.runOut()
	want(t, "the key of the call that was in flight", r.firstKey("in-flight"), inFlightKey)
}
