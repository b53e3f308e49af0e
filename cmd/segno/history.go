package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/segno/segno/server/api"
	"github.com/segno/segno/trace"
)

func historyCommand(c *console) *cobra.Command {
	var all, diff bool
	var file string
	cmd := &cobra.Command{
		Use:   "history ID",
		Short: "Print or save what an instance has done, or compare two runs",
		Long: `History prints what an instance has done, as the trace of run does, with times in
this machine's zone. Long values are cut; --json and --save have every entry whole.

With --diff it compares two runs, each an instance's id or a saved history.`,
		Example: "  segno history 17 --save good.json\n  segno history --diff good.json 18",
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case cmd.Flags().Changed("save") && (diff || file == ""):
				return usagef("--save needs the name of a file, and cannot go with --diff")
			case diff:
				return needs(2, 2, "two runs for --diff, each the id of an instance or a saved history")(cmd, args)
			}
			return needs(1, 1, "the id of one instance; find it with 'segno list'")(cmd, args)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "also print the starts and ends that a trace leaves out")
	cmd.Flags().BoolVar(&diff, "diff", false, "compare two runs")
	cmd.Flags().StringVar(&file, "save", "", "write the history to this `FILE`, as JSON")
	return remoteCommand(c, cmd, func(ctx context.Context, r *remote, args []string) error {
		if diff {
			return r.compareRuns(ctx, args[0], args[1], all)
		}
		history, err := r.History(ctx, args[0])
		switch {
		case err != nil:
			return err
		case file != "":
			if err := replaceFile(file, append(history.JSON(), '\n')); err != nil {
				return fmt.Errorf("cannot write %s: %w", file, cause(err))
			}
		case r.asJSON:
			r.stdout.document(history.JSON())
		default:
			r.stdout.history(history.Items, all)
		}
		return nil
	})
}

func (s *stream) history(entries []api.Entry, all bool) {
	width := 0
	for _, e := range entries {
		width = max(width, len(strconv.Itoa(e.Line)))
	}
	for _, e := range entries {
		if e.Minor && !all {
			continue
		}
		where := fmt.Sprintf("%s  line %-*d", e.Time.Local().Format("2006-01-02 15:04:05.000"), width, e.Line)
		if e.Kind == api.KindDropped {
			where = fmt.Sprintf("%*s", len(where), "")
		}
		text := trace.Printable(e.Trace)
		if e.Fault != "" {
			text = s.paint(red, text)
		}
		s.printf("%s  %s\n", s.paint(faint, where), text)
	}
}
