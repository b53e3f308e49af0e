//go:build unix

package exec_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.opentelemetry.io/otel/propagation"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/exec"
	"github.com/segno/segno/partner/phrase"
)

// script is a partner that runs shell commands in a folder.
func script(dir, commands string) *exec.Partner {
	return exec.New(exec.Config{
		Program: "sh", Title: "sh", Dir: dir, Faults: map[int]string{3: "noStock"},
		Arguments: []phrase.Phrase{{{Text: "-c"}}, {{Text: commands}}},
	})
}

func callWith(message expr.Value) partner.Call {
	return partner.Call{Process: "order", Instance: "i1", Partner: "p", Operation: "op", Key: "i1-4", Attempt: 2, Message: message, AnswerLimit: 1 << 20}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnswers(t *testing.T) {
	for stdout, want := range map[string]string{
		`{"a": 10.50}\n`:         `a map {"a":10.50}`,
		`\357\273\277[1]\r\n`:    `a list [1]`,
		`12.5\n`:                 `a number 12.5`,
		`"12.5"`:                 `text "12.5"`,
		`<a>b</a>\n`:             `XML "<a>b</a>"`,
		``:                       `null null`,
		`\n`:                     `null null`,
		`007\n`:                  `text "007"`,
		` one\ntwo\n\n`:          `text " one\ntwo\n"`,
		`done\r\n`:               `text "done"`,
		`\377\376o\000k\000`:     `text "ok"`,
		`[INFO] done`:            `text "[INFO] done"`,
		`[1/3] done`:             `text "[1/3] done"`,
		`<5 left`:                `text "<5 left"`,
		`<ann@example.com>`:      `text "<ann@example.com>"`,
		`{"a": `:                 `invalidMessage`,
		`{a}`:                    `invalidMessage`,
		`{}\n{}\n`:               `invalidMessage`,
		`[1, 2`:                  `invalidMessage`,
		`[{"a": 1}`:              `invalidMessage`,
		`\357\273\277 <a><b>`:    `invalidMessage`,
		`<!DOCTYPE a []><a></a>`: `invalidMessage`,
		`caf\351`:                `invalidMessage`,
	} {
		answer, err := script("", "printf '"+stdout+"'").Call(t.Context(), callWith(nil))
		got := expr.TypeName(answer) + " " + string(expr.JSON(answer))
		if err != nil {
			got = expr.AsFault(err, "").Name
		}
		if got != want {
			t.Errorf("%s: got %s (%v), want %s", stdout, got, err, want)
		}
	}
}

func TestTheMessageIsOnStdin(t *testing.T) {
	for _, text := range []string{`{"a": [1.50, null]}`, `"a\nb"`, `null`, `<p:a xmlns:p="urn:p">é</p:a>`, `"` + strings.Repeat("x", 500_000) + `"`} {
		message, err := expr.ParseData([]byte(text))
		must(t, err)
		if answer, err := script("", "cat").Call(t.Context(), callWith(message)); err != nil || !expr.Equal(answer, message) {
			t.Errorf("%.40s: got %.40v, %v", text, answer, err)
		}
	}
}

func TestEnvironment(t *testing.T) {
	for _, name := range []string{"SEGNO_TOKEN", "SEGNO_SEND_TOKEN", "TRACEPARENT", "SEGNO_ATTEMPT", "OTHER"} {
		t.Setenv(name, "inherited")
	}
	p := script("", `echo "$SEGNO_PROCESS $SEGNO_INSTANCE $SEGNO_OPERATION $SEGNO_IDEMPOTENCY_KEY $SEGNO_ATTEMPT $OTHER|$SEGNO_TOKEN$SEGNO_SEND_TOKEN|$TRACEPARENT"`)
	const parent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
	for _, trace := range []string{"", parent} {
		ctx := propagation.TraceContext{}.Extract(t.Context(), propagation.MapCarrier{"traceparent": trace})
		if got, err := p.Call(ctx, callWith(nil)); got != "order i1 op i1-4 2 inherited||"+trace {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestFailures(t *testing.T) {
	for commands, want := range map[string]string{
		`echo '{'; echo no >&2; exit 1`: `rejected: p.op: sh exited with code 1: no {"exitCode":1,"signal":null,"stderr":"no"}`,
		`exit 3`:                        `noStock: p.op: sh exited with code 3 {"exitCode":3,"signal":null,"stderr":""}`,
		`printf '\351' >&2; exit 75`:    `unavailable: p.op: sh exited with code 75: � {"exitCode":75,"signal":null,"stderr":"�"}`,
		`kill -9 $$`:                    `unavailable: p.op: sh was ended by signal 9 (killed) {"exitCode":null,"signal":9,"stderr":""}`,
		`yes`:                           `invalidMessage: p.op: sh wrote an answer larger than the limit of 1048576 bytes null`,
	} {
		_, err := script("", commands).Call(t.Context(), callWith(nil))
		if fault := expr.AsFault(err, ""); fmt.Sprintf("%v %s", fault, expr.JSON(fault.Data)) != want {
			t.Errorf("%s: got %v %s", commands, fault, expr.JSON(fault.Data))
		}
	}
}

func TestAProgramThatCannotStartIsUnavailable(t *testing.T) {
	dir := t.TempDir()
	file := func(name, content string, mode os.FileMode) string {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), mode))
		return filepath.Join(dir, name)
	}
	for want, config := range map[string]exec.Config{
		"no such file":      {Program: filepath.Join(dir, "missing")},
		"not in PATH":       {Program: "segno-test-missing"},
		"permission denied": {Program: file("plain", "#!/bin/sh\n", 0o600)},
		"CRLF":              {Program: file("crlf", "#!/bin/sh\r\n", 0o700)},
		"byte order mark":   {Program: file("bom", "\uFEFF#!/bin/sh\n", 0o700)},
		"folder":            {Program: "sh", Dir: filepath.Join(dir, "missing")},
	} {
		_, err := exec.New(config).Call(t.Context(), callWith(nil))
		if fault := expr.AsFault(err, ""); fault.Name != expr.Unavailable || !strings.Contains(fault.Message, want) || strings.Contains(fault.Message, dir) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestUnreadInputAndAFloodOfStderrHangNothing(t *testing.T) {
	_, err := script("", `yes | head -c 5000000 >&2; echo last words >&2; exit 1`).Call(t.Context(), callWith(strings.Repeat("x", 5<<20)))
	fault := expr.AsFault(err, "")
	stderr := fault.Data.(map[string]any)["stderr"].(string)
	if !strings.HasSuffix(stderr, "y\nlast words") || len(stderr) > 4200 || !strings.HasSuffix(fault.Message, "last words") || len(fault.Message) > 600 {
		t.Errorf("got %d bytes of stderr, and %q", len(stderr), fault.Message)
	}
}

// witness makes the named pipe "alive" in a folder, and returns once a program has opened it. Reading it ends
// when all who hold it are dead.
func witness(t *testing.T, dir string, start func()) *os.File {
	must(t, syscall.Mkfifo(filepath.Join(dir, "alive"), 0o600))
	start()
	pipe, err := os.Open(filepath.Join(dir, "alive"))
	must(t, err)
	t.Cleanup(func() { pipe.Close() })
	_, err = pipe.Read(make([]byte, 1))
	must(t, err)
	return pipe
}

func awaitDeath(t *testing.T, pipe *os.File) {
	t.Helper()
	_ = pipe.SetReadDeadline(time.Now().Add(2 * time.Minute))
	if _, err := io.ReadAll(pipe); err != nil {
		t.Fatal("some of the group is still running:", err)
	}
}

const withGrandchild = `exec 3>alive; trap '' TERM; (echo >&3; sleep 200) & `

func TestCancellingEndsTheWholeGroup(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	p, ended := script(dir, withGrandchild+"wait"), make(chan error, 1)
	pipe := witness(t, dir, func() {
		go func() {
			_, err := p.Call(ctx, callWith(strings.Repeat("x", 1<<20)))
			ended <- err
		}()
	})
	must(t, p.Close())
	if len(ended) > 0 {
		t.Fatal("closing ended a call that was not cancelled:", <-ended)
	}
	cancel()
	must(t, p.Close())
	awaitDeath(t, pipe)
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestADeadlineIsATimeout(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := script("", "sleep 200").Call(ctx, callWith(nil)); expr.AsFault(err, "").Name != expr.Timeout {
		t.Errorf("got %v", err)
	}
}

func TestAGrandchildThatHoldsTheOutputIsEnded(t *testing.T) {
	dir, answered := t.TempDir(), make(chan string, 1)
	pipe := witness(t, dir, func() {
		go func() {
			answered <- fmt.Sprint(script(dir, `exec 3>alive; echo >&3; sleep 200 & echo 42`).Call(t.Context(), callWith(nil)))
		}()
	})
	awaitDeath(t, pipe)
	if got := <-answered; got != "42 <nil>" {
		t.Errorf("got %s", got)
	}
}

func TestWhatHasLetGoOfTheOutputRunsOn(t *testing.T) {
	dir := t.TempDir()
	must(t, syscall.Mkfifo(filepath.Join(dir, "go"), 0o600))
	answered := make(chan error, 1)
	pipe := witness(t, dir, func() {
		go func() {
			_, err := script(dir, `exec 3>alive 4<>go >/dev/null 2>&1; echo >&3; (read n <&4; echo $n >&3) &`).Call(t.Context(), callWith(nil))
			answered <- err
		}()
	})
	must(t, <-answered)
	signal, err := os.OpenFile(filepath.Join(dir, "go"), os.O_WRONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer signal.Close()
	fmt.Fprintln(signal, 7)
	if said, _ := io.ReadAll(pipe); string(said) != "7\n" {
		t.Errorf("got %q", said)
	}
}
