package main

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/segno/segno/internal/service"
	"github.com/segno/segno/store/storecopy"
)

func storeCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "store",
		Short: "Move a store, such as from SQLite to PostgreSQL",
		// Cobra would repeat an unknown command, which here may be a URL with a password.
		Args: cobra.ArbitraryArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("store needs a command: copy FROM TO") },
	}
	cmd.AddCommand(storeCopyCommand(c))
	return cmd
}

func storeCopyCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "copy FROM TO",
		Short: "Copy a stopped store into an empty one, and verify the copy",
		Long: `Copy copies all that a stopped store has into an empty one, then reads both
again and compares them. FROM is a SQLite file, and TO a PostgreSQL URL or
another file. No server can use either meanwhile, and FROM keeps its data.

Servers refuse a copy that was interrupted. Run the command again to redo it.`,
		Example: "  segno store copy segno.db postgres://segno@db.example.com/flows",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 || slices.Contains(args, "") {
				return usagef("store copy needs two stores: the one to copy, and an empty one to copy it into")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			totals, err := service.CopyStore(ctx, args[0], args[1])
			if err != nil && ctx.Err() != nil {
				return errors.New("interrupted, so the copy is unfinished; run the command again")
			} else if err != nil {
				return err
			}
			printTotals(c.stdout, totals)
			return nil
		},
	}
}

func printTotals(out *stream, t storecopy.Totals) {
	out.printf(`Copied and verified:
  versions         %d
  instances        %d
  history entries  %d
  keys             %d
  tasks            %d
  messages         %d
  milestones       %d
  marks            %d
`, t.Versions, t.Instances, t.HistoryEntries, t.Keys, t.Tasks, t.Messages, t.Milestones, t.Marks)
}
