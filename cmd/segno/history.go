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
	var all bool
	cmd := &cobra.Command{
		Use:   "history ID",
		Short: "Print what an instance has done",
		Long: `History prints what an instance has done, as the trace of run does, with times in
this machine's zone. Long values are cut; --json has every entry whole.`,
		Args: needs(1, 1, "the id of one instance; find it with 'segno list'"),
	}
	cmd.Flags().BoolVar(&all, "all", false, "also print the starts and ends that a trace leaves out")
	return remoteCommand(c, cmd, func(ctx context.Context, r *remote, args []string) error {
		history, err := r.History(ctx, args[0])
		switch {
		case err != nil:
			return err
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
