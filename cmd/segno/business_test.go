package main

import (
	"strings"
	"syscall"
	"testing"

	"github.com/segno/segno/server/api"
)

const claimProcess = `segno: 1
process: claim
uses: [../rules/rate.yaml]
output: ${[review.by, rate]}
do:
  - {milestone: filed, with: "${input}"}
  - {task: approve, with: "${input}", into: review, candidates: managers, schema: {type: boolean}}
  - {decide: rate, into: rate}
  - milestone: done
`

func rateTable(rate string) string { return "segno: 1\ndecision: rate\nrules: [then: " + rate + "]\n" }

// as returns the site with a token.
func (s *site) as(token string) *site {
	return &site{T: s.T, dir: s.dir, env: append(s.env[:len(s.env):len(s.env)], "SEGNO_TOKEN="+token)}
}

func TestTasksMilestonesAndWhatAReloadChanges(t *testing.T) {
	s := newSite(t, map[string]string{
		"p/claim.yaml": claimProcess, "rules/rate.yaml": rateTable("old"),
		"p/bindings.yaml": `people: {ann: {token: "${env.ANN}", groups: [managers]}}`,
	})
	s.match(s.exits(1, "serve", "p", "--store", "memory", "--listen", "127.0.0.1:0"), "the token of ann.*ANN")
	s.setenv("ANN", "ann-secret")
	d := s.serve("p", "--store", "memory")
	id := strings.Fields(s.exits(1, "start", "claim", "--input", `{"note": "=1+1", "sum": -2}`, "--wait", "50ms"))[0]
	task, ann, bob := id+"-1", s.as("ann-secret"), s.as("bob-secret")
	s.match(ann.segno("tasks"), "^"+task+" +approve +claim +open +managers ")
	s.match(ann.segno("tasks", "claim", task), "claimed by ann")
	s.match(ann.segno("tasks", "show", task), `^schema +\{"type":"boolean"\}`)
	s.match(ann.exits(1, "list"), "forbidden")
	s.match(bob.exits(1, "tasks"), "unauthorized")
	s.match(s.segno("tasks", "release", task), "open")

	s.write("rules/rate.yaml", rateTable("new"))
	s.write("p/bindings.yaml", `people: {bob: {token: bob-secret, groups: [managers]}}`)
	d.signal(syscall.SIGHUP)
	d.await("SEGNO_TOKEN is not set")
	d.await("a decision table has a new version")
	s.match(ann.exits(1, "terminate", id), "unauthorized")
	s.match(ann.exits(1, "tasks", "complete", task, "true"), "unauthorized")
	s.match(bob.exits(1, "tasks", "complete", task, "1"), "invalidMessage")
	s.match(bob.segno("tasks", "complete", task, "true"), "completed by bob")
	d.completes(id, `["bob","new"]`)
	s.match(s.segno("history", id), `decide rate ← "new", by row 1 of version \w{12}$`)

	s.match(s.segno("milestones", "--data", "sum=-2"), `\AID .*\n.* filed .*\n\z`)
	s.match(s.segno("milestones", "--name", "filed", "--csv"), `,data.note,data.sum$`, `,'=1\+1,-2$`)
	s.match(s.segno("milestones", "counts"), `^claim +done +1$`)
	s.match(s.segno("milestones", "durations", "filed", "done"), `^filed +done +1 +0 +\d`)
	s.match(s.segno("milestones", "durations", "filed", "done", "--since", "2999-01-01", "--csv"), `^filed,done,0,0,,`)
	s.exits(2, "milestones", "--csv", "--json")
	s.match(s.exits(2, "milestones", "counts", "--since", "yesterday"), `--since needs a time .* "yesterday"`)
}

func TestPeopleWithoutAnOperatorsTokenAreWarnedOf(t *testing.T) {
	s := newSite(t, map[string]string{"order.yaml": orderProcess, "people.yaml": "people: {ann: {token: ann-secret}}"})
	for _, c := range []struct {
		token, args string
		warned      bool
	}{{"", "--bind people.yaml", true}, {"operator", "--bind people.yaml", false}, {"", "", false}} {
		d := s.as(c.token).serve(append(strings.Fields(c.args), "order.yaml", "--store", "memory")...)
		if warned := strings.Contains(d.read.String(), "anybody on this machine is an operator"); warned != c.warned {
			t.Errorf("%+v: the log is\n%s", c, &d.read)
		}
	}
}

func TestALateMicroflowIsNotSaidToBeSafeToRepeat(t *testing.T) {
	s := newSite(t, map[string]string{"charge.yaml": chargeProcess + "durable: false\n"})
	bank := s.bank()
	s.serve(".", "--store", "memory")
	report := s.exits(1, "start", "charge", "--wait", "1ms")
	if s.match(report, `\Asegno: timeout: the microflow \d+ has not ended`); strings.Contains(report, "--idempotency-key") {
		t.Errorf("got %s", report)
	}
	<-bank
	id := strings.Fields(report)[4]
	s.match(s.segno("terminate", id), "^"+id+" +terminated")
}

func TestPublishingAndRepairingByFilter(t *testing.T) {
	s := newSite(t, map[string]string{
		"split.yaml": "segno: 1\nprocess: split\nuses: [echo.yaml]\nonFault: suspend\noutput: ${share}\noperations: {bill: {when: message.sum > 0}}\ndo:\n" +
			"  - {receive: bill, createInstance: true, into: bill}\n  - call: echo\n    with: ${bill.sum / bill.people}\n    into: share\n",
		"echo.yaml":     "segno: 1\nprocess: echo\noutput: ${input}\ndo: [empty]\n",
		"bindings.yaml": `sources: [{file: "in/*.json", publish: bill}]`,
	})
	d := s.serve(".", "--store", "memory")
	s.write("in/a.json", `{"sum": 12, "people": 0}`)
	first := d.await("an instance is suspended")["instance"].(string)
	publish := func() string {
		return d.settled(*decoded[api.Publication](s, "publish", "bill", `{"sum": 12, "people": 0}`).Receipts[0].Instance).ID
	}
	second, third := publish(), publish()
	s.match(s.exits(1, "publish", "bill", `{"sum": 0}`), `^split +\d+ +ignored`, "so it is dead")
	s.match(s.segno("messages", "--fate", "dead"), `bill \(published\)`)

	for _, args := range [][]string{{"terminate"}, {"terminate", "--dry-run"}, {"terminate", "--status", "suspended", "--key", ""}, {"terminate", first, "--process", "split"}, {"retry", first, "--set", "x"}} {
		s.exits(2, args...)
	}
	s.match(s.segno("terminate", "--process", "split", "--dry-run"), "^"+third+"$", "3 instances; nothing was done")
	s.segno("skip", first, "--with", "0.50")
	d.completes(first, "0.50")
	s.match(s.exits(1, "retry", "--process", "split", "--set", "nobody=1"), "refused by 2")
	s.match(s.segno("retry", "--status", "suspended", "--set", "bill.people=4"), `\A`+second+`\n`+third+`\n`)
	d.completes(third, "3")
	child := d.settled(third).Children[0].ID
	s.match(s.segno("show", third), "^children +"+child+" +echo, completed")
	s.match(s.segno("show", child), "^parent +"+third)
}
