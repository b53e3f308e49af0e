package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/segno/segno/internal/client"
	"github.com/segno/segno/server/api"
)

func listCommand(c *console) *cobra.Command {
	var selection selectionFlags
	var page pageFlags
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List instances, oldest first",
		Example: "  segno list --status suspended\n  segno list --process order --key 4711",
		Args:    noArguments,
	}
	selection.offer(cmd)
	page.offer(cmd)
	return remoteCommand(c, cmd, func(ctx context.Context, r *remote, _ []string) error {
		list, err := r.Instances(ctx, selection.selection(), page.span())
		if err != nil {
			return err
		}
		printList(r, list, "instances", []string{"ID", "PROCESS", "STATUS", "STARTED", "ENDED", "REASON"}, func(in api.Summary) []string {
			return []string{in.ID, in.Process, in.Status, localTime(in.Started), localTime(in.Ended), abridge(in.Reason, fieldWidth)}
		})
		return nil
	})
}

// selectionFlags select instances.
type selectionFlags struct {
	client.Selection
	status oneOf
}

var selectionFlagNames = []string{"process", "status", "key", "fault", "parent"}

func (s *selectionFlags) offer(cmd *cobra.Command) {
	s.status = oneOf{kind: "status", words: []string{"running", "waiting", "suspended", "completed", "faulted", "exited", "cancelled", "terminated"}}
	s.status.offer(cmd, "status", "only those that are")
	flags := cmd.Flags()
	flags.StringVar(&s.Process, "process", "", "only those of the process with this `NAME`")
	flags.StringVar(&s.Key, "key", "", "only those with this correlation `KEY`, as in 4711 or byOrder=4711")
	flags.StringVar(&s.Fault, "fault", "", "only those that the fault with this `NAME` has suspended or ended")
	flags.StringVar(&s.Parent, "parent", "", "only those that the instance with this `ID` has called")
}

func (s *selectionFlags) selection() client.Selection {
	s.Status = s.status.word
	return s.Selection
}

type pageFlags struct {
	limit uint32
	after string
}

func (p *pageFlags) offer(cmd *cobra.Command) {
	cmd.Flags().Uint32Var(&p.limit, "limit", api.DefaultLimit, "list at most `N`; 0 lists all")
	cmd.Flags().StringVar(&p.after, "after", "", "list those after this `ID`")
}

func (p *pageFlags) span() client.Span { return client.Span{After: p.after, Limit: int(p.limit)} }

func printList[T any](r *remote, list client.List[T], noun string, header []string, row func(T) []string) {
	switch {
	case r.asJSON:
		r.stdout.document(list.JSON())
		return
	case len(list.Items) == 0:
		r.notef("no %s found", noun)
		return
	}
	r.stdout.table(tabulate(list.Items, header, row))
	if list.Next != "" {
		r.notef("there are more; go on with --after %s, or list all with --limit 0", list.Next)
	}
}

func tabulate[T any](items []T, header []string, row func(T) []string) [][]string {
	rows := [][]string{header}
	for _, item := range items {
		rows = append(rows, row(item))
	}
	return rows
}
