package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/internal/solo"
	"github.com/segno/segno/internal/survey"
	"github.com/segno/segno/interp"
)

type runFlags struct {
	inputs, sends []string
	bind          string
	fast, quiet   bool
	limits        limits
}

func runCommand(c *console) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Run one instance of a process to its end",
		Long: `Run runs one instance of a process to its end, in memory.

The output goes to stdout, or the replies if the process has no output. A live
trace goes to stderr. A VALUE is JSON, XML, @FILE, or @- for standard input.

Ctrl-C cancels the instance, so that its work is undone. A second one quits at once.`,
		Example: `  segno run trip.yaml --input '{"city": "Oslo"}'
  segno run order.yaml --send place=@order.json --send pay='<payment order="7"/>'
  segno run order.yaml --input @order.json --fast`,
		Args: func(_ *cobra.Command, args []string) error {
			switch len(args) {
			case 0:
				return usagef("run needs a process file")
			case 1:
				return nil
			}
			return usagef("run takes one process file, but was also given %.60q; a VALUE goes after --input or --send OP=, in quotes", args[1])
		},
		ValidArgsFunction: completeYAML,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), c, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.inputs, "input", nil, "the `VALUE` of input, or the starting message")
	flags.StringArrayVar(&f.sends, "send", nil, "send a message, as `OP=VALUE`, or OP for null; repeatable, in order")
	flags.StringVar(&f.bind, "bind", "", "read bindings from `FILE` (default bindings.yaml beside the process)")
	flags.BoolVar(&f.fast, "fast", false, "skip waits, once all messages are sent")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print no trace")
	f.limits.offer(cmd, f.limits.ofFiles(), f.limits.ofEngine(), []limit{{"idle-alarms", &f.limits.idleAlarms, false}})
	_ = cmd.RegisterFlagCompletionFunc("bind", completeYAML)
	_ = cmd.RegisterFlagCompletionFunc("send", completeOperations)
	return cmd
}

func completeOperations(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		if p, err := segno.Load(args[0]); err == nil {
			return assignments(slices.Sorted(maps.Keys(p.Operations)))
		}
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

func (f *runFlags) run(ctx context.Context, c *console, file string) error {
	config, err := f.configure(c, file)
	if err != nil {
		return err
	}
	result, err := solo.Run(ctx, config, catchInterrupt(
		func() { c.notef("cancelling, so that the work is undone; press Ctrl-C again to quit at once") },
		func() { c.notef("quitting; some of the work may not be undone") },
	))
	if err != nil {
		return err
	}
	for _, output := range result.Outputs {
		c.stdout.printf("%s\n", output)
	}
	c.stderr.render(result.Problems)
	if result.Instances == 0 {
		c.notef("no instance started: %s is started by the message %s", config.Process.Name, either(solo.Starts(config.Process)))
	}
	if !result.Succeeded() {
		return errReported
	}
	return nil
}

// configure reads all the files and values, so that nothing runs if one of them is broken.
func (f *runFlags) configure(c *console, file string) (config solo.Config, err error) {
	config = solo.Config{
		Limits: f.limits.engine, Fast: f.fast, IdleAlarms: f.limits.idleAlarms,
		// The engine's warnings are all in the result.
		Logger: slog.New(slog.NewTextHandler(c.stderr, &slog.HandlerOptions{Level: slog.LevelError})),
	}
	loader := segno.Loader{Limits: f.limits.files}
	if config.Process, err = loadProcess(loader, file); err != nil {
		return config, err
	}
	args, err := arguments(config.Process, f.inputs, f.sends)
	if err != nil {
		return config, err
	}
	if config.Bindings, err = f.loadBindings(loader, file); err != nil {
		return config, err
	}
	if config.Others, err = survey.Called(config.Process, config.Bindings, f.limits.files); err != nil {
		return config, err
	}
	if starts := solo.Starts(config.Process); len(args) == 0 && len(starts) > 0 {
		return config, fmt.Errorf("%s waits for the message %s to start it; send that with --send %s=VALUE", config.Process.Name, either(starts), starts[0])
	}
	var flags []string
	for _, arg := range args {
		value, err := arg.value(f.limits.engine.OrDefaults().MessageBytes)
		switch {
		case err != nil:
			return config, err
		case arg.operation == "":
			config.Input = value
		default:
			config.Messages, flags = append(config.Messages, solo.Message{Operation: arg.operation, Body: value}), append(flags, arg.flag)
		}
	}
	t := newTracer(c.stderr, config.Process, f.quiet)
	// A task's timers may be days away, so the end of the run is too late to say this.
	var once sync.Once
	config.OnSkip, config.OnEntry = t.skip, func(who solo.Who, e segno.Entry) {
		if t.entry(who, e); e.Kind == interp.EntryTask && !f.fast {
			once.Do(func() {
				c.notef("it waits for the %s, which nobody can complete in a run; --fast skips to its timers", e.Activity.Label)
			})
		}
	}
	config.OnUntaken = func(index int, fate segno.Fate, reason string) {
		c.notef("%s: the message %s: %s", flags[index], fateInWords[fate], reason)
	}
	return config, nil
}

var fateInWords = map[segno.Fate]string{
	segno.Refused: "was refused", segno.Ignored: "was ignored", segno.Held: "is still held", segno.Dead: "is dead",
}

func loadProcess(loader segno.Loader, file string) (*segno.Process, error) {
	data, err := loader.ReadFile(file)
	if err != nil {
		return nil, err
	}
	f := source.Read(file, data, loader.Limits)
	if p := dsl.Compile(f, f.Root, loader.Options(file)); p != nil {
		return p, nil
	}
	switch survey.KindOf(f) {
	case survey.Tests:
		return nil, fmt.Errorf("%s is a test file, not a process; run it with 'segno test %[1]s'", file)
	case survey.Decision:
		return nil, fmt.Errorf("%s is a decision table, not a process; try it in a test file, with 'segno test'", file)
	case survey.Bindings:
		return nil, fmt.Errorf("%s has bindings, not a process; name the process, and add --bind %[1]s", file)
	}
	return nil, f.Err()
}

func (f *runFlags) loadBindings(loader segno.Loader, process string) (segno.Bindings, error) {
	bindings, err := loader.LoadBindings(cmp.Or(f.bind, filepath.Join(filepath.Dir(process), "bindings.yaml")))
	if f.bind == "" && errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return bindings, err
}
