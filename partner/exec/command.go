package exec

import (
	"context"
	"maps"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"go.opentelemetry.io/otel/propagation"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/phrase"
)

// withheld are the variables of the engine's own that no program inherits.
var withheld = []string{"SEGNO_TOKEN", "SEGNO_SEND_TOKEN", "TRACEPARENT", "TRACESTATE"}

func (p *Partner) command(ctx context.Context, call partner.Call) (_ *exec.Cmd, err error) {
	command := exec.Command(p.config.Program)
	command.Dir = p.config.Dir
	optionsEnded := false
	for i, argument := range p.config.Arguments {
		var check phrase.Check
		switch {
		case isBatchFile(command.Path):
			check = inBatchFile
		case !optionsEnded:
			check = notAnOption(argument)
		}
		text, err := argument.Fill(call, "argument "+strconv.Itoa(i+1), check)
		if err != nil {
			return nil, err
		}
		command.Args = append(command.Args, text)
		if fixed, _ := argument.Fixed(); fixed == "--" {
			optionsEnded = true
		}
	}
	command.Env, err = p.environment(ctx, call, command.Environ())
	return command, err
}

// notAnOption refuses a value that would begin an argument with a dash: its own, or the one that it bares by being empty.
func notAnOption(argument phrase.Phrase) phrase.Check {
	firstText := slices.IndexFunc(argument, func(part phrase.Part) bool { return part.Hole == nil })
	holes := 0
	return func(before string, _ expr.Value, text string) string {
		if holes++; text == "" && holes == firstText {
			text = argument[firstText].Text
		} else if _, isNumber := expr.ParseNumber(text); isNumber {
			return ""
		}
		if before == "" && strings.HasPrefix(text, "-") {
			return `would begin the argument with -, like an option; that is allowed only after an argument "--"`
		}
		return ""
	}
}

// isBatchFile says whether Windows would pass the arguments through cmd.exe, whose quoting cannot be made safe.
func isBatchFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(strings.TrimRight(path, ". ")))
	return runtime.GOOS == "windows" && (extension == ".bat" || extension == ".cmd")
}

func inBatchFile(string, expr.Value, string) string {
	return "would be read by cmd.exe, as the program is a batch file; read the message from stdin"
}

// environment relies on the last of two variables with one name winning.
func (p *Partner) environment(ctx context.Context, call partner.Call, inherited []string) ([]string, error) {
	env := slices.DeleteFunc(inherited, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(withheld, strings.ToUpper(name)) || p.config.Secrets.Withholds(name)
	})
	for _, name := range slices.Sorted(maps.Keys(p.config.Env)) {
		value, err := p.config.Env[name].Fill(call, "the variable "+name, nil)
		if err != nil {
			return nil, err
		}
		env = append(env, name+"="+value)
	}
	trace := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, trace)
	for name, value := range trace {
		env = append(env, strings.ToUpper(name)+"="+value)
	}
	return append(env,
		"SEGNO_OPERATION="+call.Operation, "SEGNO_IDEMPOTENCY_KEY="+call.Key, "SEGNO_INSTANCE="+call.Instance,
		"SEGNO_PROCESS="+call.Process, "SEGNO_ATTEMPT="+strconv.Itoa(call.Attempt),
	), nil
}
