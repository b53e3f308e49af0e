package main

import (
	"strings"
	"testing"

	"github.com/segno/segno/server/api"
)

const echoProcess = `segno: 1
process: echo
do:
  - {receive: ask, createInstance: true, into: question}
  - switch:
      - {when: string(question) == "late", do: [wait: 1h, reply: ask]}
      - {when: string(question) == "bad", do: [{reply: ask, fault: declined, with: 3}]}
      - otherwise: [{reply: ask, with: "${question}"}]
`

const undoProcess = `segno: 1
process: undo
partners: {stock: {mock: {reserve: {reply: 1}, release: {fault: locked, message: "ask\e[2Jagain"}}}}
do:
  - invoke: stock.reserve
    compensationHandler: [invoke: stock.release]
  - throw: late
`

func TestSendAndItsAnswers(t *testing.T) {
	s := newSite(t, map[string]string{"echo.yaml": echoProcess, "order.yaml": orderProcess, "q.json": "\ufeff[0.10, 12345678901234567890123]"})
	s.serve(".", "--store", "memory", "--limit", "message-size=1KiB")
	s.match(s.segno("send", "echo", "ask", "@q.json"), `\A\[0.10,12345678901234567890123\]\n\z`)
	s.match(s.segno("send", "echo.ask", "--input", "<a>é</a>"), `\A<a>é</a>\n\z`)
	s.match(s.segno("send", "echo.ask", "<a/>", "--json"), `\A"<a/>"\n\z`)
	s.match(s.segno("send", "echo.ask"), `\Anull\n\z`)
	s.match(s.exits(1, "send", "echo.ask", `"bad"`), `^\{"fault":"declined"`, `the reply is the fault declined \(3\)`)
	s.match(s.exits(1, "send", "echo.ask", `"late"`, "--wait", "1ms"), "is accepted", `--idempotency-key \w+`)
	s.match(s.exits(1, "send", "echo.ask", `"`+strings.Repeat("a", 2000)+`"`), "--limit message-size")
	s.match(s.exits(1, "send", "echo.ask", "Oslo"), "quote it as JSON")
	s.match(s.exits(1, "send", "echo/../x?y", "ask", "1", "--json"), `^\{"error":"notFound"`, `^segno: notFound: .*echo/\.\./x\?y`)
	s.match(s.exits(1, "start", "order"), "notAllowed")

	first := s.segno("send", "order.place", `{"id": 1}`, "--idempotency-key", "k")
	s.match(first, `\Amessage \d+ consumed, instance \d+\n\z`)
	if again := s.segno("send", "order.place", `{"id": 1}`, "--idempotency-key", "k"); again != first {
		t.Errorf("the repeat got %s", again)
	}
	s.match(s.segno("send", "order.pay", `{"id": 1}`, "--instance", strings.Fields(first)[4]), "consumed")
}

func TestFindingAndSteeringInstances(t *testing.T) {
	s := newSite(t, map[string]string{"order.yaml": orderProcess})
	d := s.serve(".", "--store", "memory")
	s.match(s.segno("list"), "no instances")
	s.match(s.segno("list", "--json"), `\A\{"instances":\[\]\}\n\z`)
	a, b := s.place(1), s.place(2)
	hostile := *decoded[api.Receipt](s, "send", "order.place", `{"id": "\u001b[2J\t\n\u009b"}`).Instance
	s.match(s.segno("show", a), `^waits for +the message pay with the key byOrder=1, at order.yaml:6 `, `^keys +byOrder=1$`, `^ +order = \{"id":1\}$`)
	s.match(s.segno("list", "--key", "2", "--process", "order"), `\AID .*\n`+b+` +order +waiting .*\n\z`)
	s.match(s.segno("list", "--limit", "1", "--after", a), "^"+b, "--after "+b)
	if all := s.segno("show", hostile) + s.segno("history", hostile) + s.segno("messages"); strings.ContainsAny(all, "\x1b\t\u009b") {
		t.Errorf("a control character in %q", all)
	}

	s.match(s.exits(1, "suspend", a, "9", b), "^"+a+" +suspended", "^"+b+" +suspended", "^segno: 9: notFound")
	s.match(s.segno("show", a), "an operator suspended it", "segno resume +"+a)
	s.match(s.exits(1, "retry", a), "resume it")
	s.match(s.segno("resume", a), "waiting")
	s.segno("terminate", b)
	s.segno("cancel", hostile)
	s.pay(1)
	d.completes(a, `"first"`)
	s.match(s.segno("list"), a+" +order +completed", b+" +order +terminated", hostile+" +order +cancelled")
	s.match(s.segno("show", a), `^output +"first"$`, `byOrder=1 \(released\)`)
	s.match(s.segno("history", a), `\A\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}  line 5  receive place ← \{"id":1\}$`, "command suspend", `completed with "first"\n\z`)
}

func TestRepairingAFailedUndo(t *testing.T) {
	s := newSite(t, map[string]string{"undo.yaml": undoProcess})
	d := s.serve(".", "--store", "memory")
	report := s.exits(1, "start", "undo", "--wait", "1h")
	id := strings.Fields(report)[0]
	s.match(report, "has not completed", `^fault +locked: ask\\x1b\[2Jagain$`, "segno retry +"+id, "segno skip +"+id, "segno cancel +"+id+" .*unless it is an undo")
	s.segno("retry", id)
	d.settled(id)
	s.match(s.segno("list", "--status", "suspended"), id+` .*an undo failed.*\\x1b`)
	s.segno("skip", id)
	if in := d.settled(id); in.Status != "faulted" {
		t.Errorf("it is %s", in.Status)
	}
	other := s.start("undo")
	d.settled(other)
	s.segno("fail", other)
	s.match(s.segno("history", other), "command fail")
}

func TestHistoryHasAllPages(t *testing.T) {
	s := newSite(t, map[string]string{"p.yaml": "{segno: 1, process: p, do: [{forEach: i, from: 1, to: 1200, do: [log: '${i}']}], output: '${input}'}"})
	s.serve(".", "--store", "memory")
	s.match(s.segno("start", "p", "--input", "4.50", "--wait", "1h"), `\A4.50\n`)
	id := decoded[api.Instances](s, "list").Instances[0].ID
	if logged := strings.Count(s.segno("history", id), "  log "); logged != 1200 {
		t.Errorf("%d lines are logged", logged)
	}
	history := decoded[api.History](s, "history", id)
	for i, e := range history.Entries {
		if e.Number != i {
			t.Fatalf("entry %d has the number %d", i, e.Number)
		}
	}
	if len(history.Entries) < 3600 || history.Next != "" {
		t.Errorf("%d entries, and then %q", len(history.Entries), history.Next)
	}
}

func TestDeadMessagesAreSentAgain(t *testing.T) {
	s := newSite(t, map[string]string{"order.yaml": orderProcess + "operations: {pay: {hold: 1ms}}"})
	d := s.serve(".", "--store", "memory")
	s.pay(1)
	dead := d.await("a message is dead")["message"].(string)
	s.match(s.segno("messages", "--fate", "dead"), `\AID .*\n`+dead+` +order.pay +dead .*\{"id":1\} +\S.*\n\z`)
	s.match(s.segno("messages", dead), "^fate +dead", "segno resend "+dead)
	id := s.place(1)
	s.match(s.segno("messages", "resend", dead), "^message "+dead+" consumed, instance "+id)
	d.completes(id, `"first"`)
	s.match(s.exits(1, "resend", dead), "notAllowed")
}

func TestEscapedControlsAreStillJSON(t *testing.T) {
	if got := escapeControls("\"é\u009b\u202e\U000e0001\"\n"); got != `"é\u009b\u202e\udb40\udc01"`+"\n" {
		t.Errorf("got %q", got)
	}
}

func TestSplitOperation(t *testing.T) {
	for args, want := range map[string]string{
		"a.b": "a b", "a.b null": "a b null", "a.b @x.json": "a b @x.json", "a.b.c -1": "a.b c -1",
		"a b": "a b", "a.b c.d {}": "a.b c.d {}", "a 1": "a 1", "": "",
	} {
		if got := strings.Join(splitOperation(strings.Fields(args), false), " "); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
	if got := splitOperation([]string{"a.b", "c"}, true); got[0] != "a.b" {
		t.Errorf("with --input: got %q", got)
	}
}

func TestAStartIsPurgedOnTimeAndStillNotRepeated(t *testing.T) {
	s := newSite(t, map[string]string{"p.yaml": "segno: 1\nprocess: p\ndo: [empty]\n"})
	d := s.serve(".", "--retain", "1ms")
	id := s.start("p", "--idempotency-key", "k")
	d.purges(id)
	s.match(s.segno("start", "p", "--idempotency-key", "k"), "^"+id+"$", "purged")
	s.match(s.exits(1, "start", "p", "--idempotency-key", "k", "--wait", "1h"), "no longer known")
}
