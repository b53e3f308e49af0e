// Package exec is the partner that runs a program for each call, with no shell: the message goes to its
// stdin, and its stdout is the answer.
package exec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/phrase"
	"github.com/segno/segno/partner/secret"
)

const (
	defaultAnswerLimit = 16 << 20
	// exitTempFail is EX_TEMPFAIL of sysexits.h, by which a program asks to be tried again.
	exitTempFail = 75
)

// Config says what to run.
type Config struct {
	// Program is an absolute path, or a name to find in PATH. Title is what faults call it.
	Program, Title string
	Arguments      []phrase.Phrase
	// Env is added to the engine's own environment, less the variables that Secrets withholds.
	Env map[string]phrase.Phrase
	Dir string
	// Faults names the fault for an exit code.
	Faults  map[int]string
	Secrets *secret.Env
}

// Partner runs a program.
type Partner struct {
	config Config
	// running has the context of each call in flight, under a channel that is closed when the call returns.
	running sync.Map
}

// New returns the partner. The program need not exist yet.
func New(config Config) *Partner { return &Partner{config: config} }

// Call runs the program to its end. If the context ends first, so do the program and all that it started.
func (p *Partner) Call(ctx context.Context, call partner.Call) (expr.Value, error) {
	returned := make(chan struct{})
	p.running.Store(returned, ctx)
	defer close(returned)
	defer p.running.Delete(returned)

	command, err := p.command(ctx, call)
	if err != nil {
		return nil, err
	}
	limit := cmp.Or(call.AnswerLimit, defaultAnswerLimit)
	result, err := run(ctx, command, input(call.Message), limit)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, p.faultf(call, expr.Timeout, "did not end in time")
	case errors.Is(err, context.Canceled):
		return nil, err
	case errors.Is(err, syscall.E2BIG):
		return nil, p.faultf(call, expr.InvalidMessage, "cannot be given so much in its arguments and environment")
	case err != nil:
		return nil, p.faultf(call, expr.Unavailable, "cannot be started: %v", p.whyNotStarted(command, err))
	case len(result.stdout) > limit:
		return nil, p.faultf(call, expr.InvalidMessage, "wrote an answer larger than the limit of %d bytes", limit)
	case !command.ProcessState.Success():
		return nil, p.failure(call, command.ProcessState, &result.stderr)
	}
	answer, err := parseAnswer(result.stdout)
	if err != nil {
		return nil, p.faultf(call, expr.InvalidMessage, "wrote an answer that cannot be read: %v", err)
	}
	return p.config.Secrets.RedactAnswer(answer), nil
}

// Close waits until the programs of cancelled calls have been ended, so that the engine may exit at once.
// Other calls go on.
func (p *Partner) Close() error {
	for returned, ctx := range p.running.Range {
		if ctx.(context.Context).Err() != nil {
			<-returned.(chan struct{})
		}
	}
	return nil
}

// input ends in a line break, without which a shell's read fails.
func input(message expr.Value) []byte {
	if element, ok := message.(*xmltree.Node); ok {
		return []byte(element.String() + "\n")
	}
	return append(expr.JSON(message), '\n')
}

// whyNotStarted leaves out paths, which may come from the environment.
func (p *Partner) whyNotStarted(command *exec.Cmd, err error) error {
	if info, err := os.Stat(p.config.Dir); p.config.Dir != "" && (err != nil || !info.IsDir()) {
		return errors.New("the folder that it is to run in is not there")
	}
	if _, missing := os.Stat(command.Path); missing == nil && errors.Is(err, fs.ErrNotExist) {
		return errors.New("the interpreter that its #! line names is not there, or that line ends in CRLF")
	}
	if errors.Is(err, syscall.ENOEXEC) {
		return errors.New("it is no program for this system; a script must begin with a line such as #!/bin/sh, and no byte order mark")
	}
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("it is not in PATH; a program beside the bindings is written ./NAME")
	}
	return cmp.Or(errors.Unwrap(err), err)
}

func (p *Partner) failure(call partner.Call, state *os.ProcessState, stderr *tail) *expr.Fault {
	said := stderr.text(p.config.Secrets)
	data := map[string]any{"exitCode": nil, "signal": nil, "stderr": said}
	name, what := expr.Rejected, ""
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		data["signal"] = int(status.Signal())
		name, what = expr.Unavailable, fmt.Sprintf("was ended by signal %d (%[1]s)", status.Signal())
	} else {
		code := state.ExitCode()
		if code == exitTempFail {
			name = expr.Unavailable
		}
		data["exitCode"] = code
		name, what = cmp.Or(p.config.Faults[code], name), fmt.Sprintf("exited with code %d", code)
	}
	if said != "" {
		what += ": " + strings.TrimSpace(lastBytes(said, stderrInMessage))
	}
	fault := p.faultf(call, name, "%s", what)
	fault.Data = data
	return fault
}

func (p *Partner) faultf(call partner.Call, name, format string, args ...any) *expr.Fault {
	return expr.Faultf(name, "%s.%s: %s %s", call.Partner, call.Operation, p.config.Title, p.config.Secrets.Redact(fmt.Sprintf(format, args...)))
}
