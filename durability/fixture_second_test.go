package durability_test

import (
	"errors"
	"fmt"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
)

var secondFixture = fixture{name: "2", cases: secondCases, fill: fillSecond, finish: finishSecond, files: map[string]string{
	"verdict.json": `{"type": "boolean"}`,
	"rates.yaml": `
segno: 1
decision: rates
inputs: {amount: input}
rules: [{when: {amount: "<= 100"}, then: low}, {when: {amount: "> 100"}, then: high}]`,
	"desk.wsdl": `
<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:xsd="http://www.w3.org/2001/XMLSchema" xmlns:d="urn:desk" targetNamespace="urn:desk">
  <types>
    <xsd:schema targetNamespace="urn:desk">
      <xsd:element name="seats" type="xsd:int"/>
      <xsd:element name="left" type="xsd:int"/>
    </xsd:schema>
  </types>
  <message name="request"><part name="seats" element="d:seats"/></message>
  <message name="shortage"><part name="left" element="d:left"/></message>
  <portType name="booking">
    <operation name="book"><input message="d:request"/><output message="d:request"/><fault name="full" message="d:shortage"/></operation>
  </portType>
</definitions>`,
}}

// sendKeys are the idempotency keys with which the sends were first tried.
var sendKeys = map[string]string{"pending-send": "1-5", "ended-pending-send": "2-5", "dead-send": "3-5", "ended-dead-send": "4-5"}

// secondCases are what is in 2.db. While that was made, p.slow did not answer, p.down was unavailable and p.refuse refused.
var secondCases = []stored{
	{name: "pending-send", ending: "completed null", calls: []string{"down 1", "next 2", "next 3"}, yaml: `
do: [{send: p.down, with: 1}, {send: p.next, with: 2}, wait: 1h, {send: p.next, with: 3}]`},

	{name: "ended-pending-send", status: segno.Completed, ending: "completed null", calls: []string{"slow 1", "next 2"}, yaml: `
do: [{send: p.slow, with: 1}, {send: p.next, with: 2}, wait: 500ms]`},

	{name: "dead-send", ending: "completed null", calls: []string{"refuse 1"}, yaml: `
do: [{send: p.refuse, with: 1}, {send: p.next, with: 2}, wait: 1h]`},

	{name: "ended-dead-send", status: segno.Completed, ending: "completed null", calls: []string{"refuse 1"}, yaml: `
do: [{send: p.refuse, with: 1}]`},

	{name: "parent", ending: "completed 42", yaml: `
uses: [child.yaml]
output: ${got}
do: [{call: child, with: 6, into: got, timeout: 1d}]`},
	{name: "child", child: true, after: []string{"@go 7"}, ending: "completed 42", yaml: `
output: ${input * n}
do: [{receive: go, into: n}]`},

	{name: "undoing-parent", after: []string{"@go 0"}, ending: "faulted null", yaml: `
uses: [undone-child.yaml]
do: [{call: undone-child, with: 5}, receive: go, throw: broke]`},
	{name: "undone-child", child: true, status: segno.Completed, ending: "cancelled null", calls: []string{"undo 5"}, yaml: `
do: [{invoke: p.a, with: "${input}", into: got, compensationHandler: [{invoke: p.undo, with: "${got}"}]}]`},

	{name: "open-task", ending: `completed {"by":"dee","data":true}`, yaml: `
output: ${verdict}
do:
  - {task: approve, with: {sum: 9}, candidates: managers, exclude: bob, escalate: {after: 1m, to: directors}, schema: verdict.json, into: verdict}`},

	{name: "claimed-task", ending: `completed {"by":"ann","data":false}`, yaml: `
output: ${verdict}
do: [{task: review, candidates: managers, timeout: 1d, into: verdict}]`},

	{name: "deciding", after: []string{"@go 101"}, ending: `completed ["low","high"]`, yaml: `
uses: [rates.yaml]
output: ${[a, b]}
do: [{decide: rates, with: 100, into: a}, {receive: go, into: n}, {decide: rates, with: "${n}", into: b}]`},

	{name: "milestones", ending: "completed null", yaml: `
do: [{milestone: placed, with: {lines: [sku: A, sku: B]}}, wait: 1h, milestone: shipped]`},

	{name: "on-fault", status: segno.Suspended, after: []string{"retry"}, ending: "completed 2", calls: []string{"refuse 2"}, yaml: `
onFault: suspend
output: ${got}
do: [{invoke: p.a, with: 1, compensationHandler: [invoke: p.undo]}, {invoke: p.refuse, with: 2, into: got}]`},

	{name: "losers", after: []string{"@go 0"}, ending: `completed ["won","joined","received","waited"]`, yaml: `
variables: {seen: []}
output: ${seen}
do:
  - join: any
    flow:
      - sequence: [wait: 1h, assign: {seen: '${concat(seen, ["waited"])}'}]
      - sequence: [receive: go, assign: {seen: '${concat(seen, ["received"])}'}]
      - assign: {seen: '${concat(seen, ["won"])}'}
  - assign: {seen: '${concat(seen, ["joined"])}'}`},

	{name: "sharing", before: []string{`open {"key":1,"n":1}`}, after: []string{`item {"key":1,"n":10}`}, ending: "completed [1,10]", yaml: sharing},
	{name: "sharing", before: []string{`open {"key":1,"n":2}`}, after: []string{`item {"key":1,"n":20}`}, ending: "completed [2,20]", yaml: sharing},

	{name: "typed", before: []string{"book 7"}, ending: `completed [10,"left"]`, yaml: `
language: xpath
namespaces: {d: "urn:desk", xsd: "http://www.w3.org/2001/XMLSchema"}
imports: [desk.wsdl]
services: {customer: d:booking}
types: {request: {message: d:request}, shortage: {message: d:shortage}, spare: xsd:int, name: xsd:string}
variables: {spare: 3}
output: ["${$spare}", "${$name}"]
faultHandlers:
  - catch: d:full
    type: {message: d:shortage}
    into: caught
    do:
      - assign: {$spare: "${$request.seats + $caught.left}", $name: "${local-name($caught.left)}"}
      - {reply: book, fault: d:full, with: "${$caught}"}
do:
  - {receive: book, createInstance: true, into: request}
  - assign: {$shortage.left: "${$spare}"}
  - scope: inner
    faultHandlers: [{catch: d:full, type: {element: d:left}, into: left, do: [wait: 1h, rethrow]}]
    do: [{throw: d:full, with: "${$shortage}"}]`},
}

const sharing = `
sharedKeys: true
correlationSets: {k: {open: message.key, item: message.key}}
output: ${[a.n, b.n]}
do: [{receive: open, createInstance: true, into: a, correlate: k}, {receive: item, into: b, correlate: k}]`

func fillSecond(r *rig, f fixture) {
	r.pass(time.Second)
	r.restart()
	for i := range f.cases {
		f.begin(r, i)
	}
	_, err := r.Claim(r.t.Context(), r.taskOf("claimed-task").ID, ann)
	must(r.t, err)
	r.pass(500 * time.Millisecond)
	r.settle()
}

func finishSecond(r *rig, f fixture) {
	t, ctx := r.t, r.t.Context()
	// What has ended with a dead send, or may yet be compensated, must outlast this. The one with a pending send ended later.
	must(t, r.Purge(ctx, epoch.Add(time.Second+time.Millisecond)))
	f.goOn(r, 2)
	finishTasks(r)
	r.runOut()

	for process, key := range sendKeys {
		want(t, "the key of "+process, r.firstKey(process), key)
	}
	_, err := r.replyTo("typed", "book", 7)
	fault, isFault := errors.AsType[*segno.Fault](err)
	want(t, "whether the open request got a fault", isFault, true)
	want(t, "that fault", fault.Name+" "+expr.Text(fault.Data), `d:full {"left":"<d:left xmlns:d=\"urn:desk\">3</d:left>"}`)

	placed, err := r.Milestones(ctx, segno.MilestoneFilter{Data: map[string]string{"lines.sku": "B"}})
	must(t, err)
	want(t, "the milestones found by their data", len(placed), 1)
	want(t, "the milestone", placed[0].Name+" "+placed[0].Data.String(), `placed {"lines":[{"sku":"A"},{"sku":"B"}]}`)
	counts, err := r.MilestoneCounts(ctx, segno.MilestoneFilter{})
	must(t, err)
	want(t, "the counts of milestones", fmt.Sprint(counts), "[{milestones placed 1} {milestones shipped 1}]")
	took, err := r.MilestoneDurations(ctx, "placed", "shipped", segno.MilestoneFilter{})
	must(t, err)
	want(t, "the time between the milestones", took.Max, time.Hour)
}

func finishTasks(r *rig) {
	t := r.t
	bob, dee := segno.Person{Name: "bob", Groups: ann.Groups}, segno.Person{Name: "dee", Groups: []string{"directors"}}
	complete := func(task segno.Task, by segno.Person, data any) error {
		_, err := r.Complete(t.Context(), task.ID, by, data)
		return err
	}

	claimed := r.taskOf("claimed-task")
	want(t, "the claimed task", string(claimed.Status)+" "+claimed.Assignee, "claimed ann")
	want(t, "when it is due", claimed.Due, epoch.Add(time.Second+24*time.Hour))
	wantError(t, complete(claimed, bob, true), segno.ErrNotAllowed)
	must(t, complete(claimed, ann, false))

	open := r.taskOf("open-task")
	want(t, "the open task", string(open.Status)+" "+open.Input.String(), `open {"sum":9}`)
	want(t, "the refusal by its schema", faultName(complete(open, ann, "yes")), "invalidMessage")
	wantError(t, complete(open, bob, true), segno.ErrNotFound)
	wantError(t, complete(open, dee, true), segno.ErrNotFound)
	r.pass(time.Minute)
	r.settle()
	must(t, complete(open, dee, true))
}

// taskOf returns the one task of a process that ann may work on.
func (r *rig) taskOf(process string) segno.Task {
	tasks, err := r.Tasks(r.t.Context(), segno.TaskFilter{For: &ann, Process: process, Pending: true})
	must(r.t, err)
	want(r.t, "the tasks of "+process, len(tasks), 1)
	return tasks[0]
}
