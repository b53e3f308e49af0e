package main

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/segno/segno"
	"github.com/segno/segno/internal/client"
	"github.com/segno/segno/server/api"
)

func tasksCommand(c *console) *cobra.Command {
	cmd := taskListCommand(c, &cobra.Command{
		Use:   "tasks [ID]",
		Short: "List tasks, or work on one",
		Long: `Tasks lists the tasks that are open or claimed, or shows one.

With a person's token in SEGNO_TOKEN they are that person's, who can claim and
complete them. An operator sees all, and can release a claim.`,
		Example: "  SEGNO_TOKEN=$ANN_TOKEN segno tasks\n  SEGNO_TOKEN=$ANN_TOKEN segno tasks complete 1842-1 '{\"approved\": true}'",
		Args:    needs(0, 1, "at most one id, or one of list, show, claim, release and complete"),
	})
	show := &cobra.Command{Use: "show ID", Short: "Show a task, with its data and schema", Args: needs(1, 1, "the id of one task; find it with 'segno tasks'")}
	cmd.AddCommand(
		taskListCommand(c, &cobra.Command{Use: "list", Short: "List tasks", Args: noArguments}),
		remoteCommand(c, show, func(ctx context.Context, r *remote, args []string) error { return r.showTask(ctx, args[0]) }),
		claimCommand(c, "claim", "Reserve tasks, so that nobody else can complete them"),
		claimCommand(c, "release", "Give claimed tasks back to their candidates"),
		completeCommand(c),
	)
	return cmd
}

func taskListCommand(c *console, cmd *cobra.Command) *cobra.Command {
	var selection client.TaskSelection
	var page pageFlags
	status := oneOf{kind: "status", words: []string{"pending", "all", "open", "claimed", "completed", "expired", "withdrawn"}}
	flags := cmd.Flags()
	flags.StringVar(&selection.Process, "process", "", "only those of the process with this `NAME`")
	flags.StringVar(&selection.Name, "name", "", "only those with this `NAME`")
	flags.StringVar(&selection.Instance, "instance", "", "only those of the instance with this `ID`")
	flags.StringVar(&selection.Assignee, "assignee", "", "only those that this `PERSON` has claimed or completed")
	status.offer(cmd, "status", "only those that are (default pending, which is open or claimed)")
	page.offer(cmd)
	return remoteCommand(c, cmd, func(ctx context.Context, r *remote, args []string) error {
		if len(args) == 1 {
			return r.showTask(ctx, args[0])
		}
		selection.Status = status.word
		list, err := r.Tasks(ctx, selection, page.span())
		if err != nil {
			return err
		}
		printList(r, list, "tasks", []string{"ID", "TASK", "PROCESS", "STATUS", "FOR", "CREATED", "DUE", "DATA"}, func(t api.Task) []string {
			return []string{t.ID, t.Name, t.Process, taskStanding(t), abridge(candidates(t), cellWidth), localTime(t.Created), localTime(t.Due), glimpse(t.Data, cellWidth)}
		})
		return nil
	})
}

func taskStanding(t api.Task) string {
	if t.Assignee != "" && (t.Status == string(segno.TaskClaimed) || t.Status == string(segno.TaskCompleted)) {
		return t.Status + " by " + t.Assignee
	}
	return t.Status
}

func candidates(t api.Task) string { return cmp.Or(strings.Join(t.Candidates, ", "), "anybody") }

func (r *remote) showTask(ctx context.Context, id string) error {
	task, err := r.Task(ctx, id)
	if err != nil {
		return err
	}
	if r.asJSON {
		r.stdout.document(task.JSON)
		return nil
	}
	t := task.Value
	schema, _ := json.Marshal(t.Schema) // It has just been JSON.
	var f fields
	f.add("task", t.ID+", "+t.Name)
	f.add("instance", t.Instance+", of "+t.Process)
	f.add("status", taskStanding(t))
	f.add("for", candidates(t))
	f.add("but not", strings.Join(t.Exclude, ", "))
	f.add("created", localTime(t.Created))
	f.add("due", localTime(t.Due))
	f.add("closed", localTime(t.Closed))
	f.add("data", glimpse(t.Data, 10*fieldWidth))
	f.add("schema", glimpse(schema, 10*fieldWidth))
	f.add("result", glimpse(t.Result, 10*fieldWidth))
	r.stdout.table(f)
	return nil
}

func claimCommand(c *console, verb, short string) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " ID...", Short: short, Args: needs(1, math.MaxInt, "the ids of tasks; find them with 'segno tasks'")}
	return remoteCommand(c, cmd, func(ctx context.Context, r *remote, ids []string) error {
		return r.each(ids, func(id string) error { return r.workOn(ctx, id, verb, segno.Value{}) })
	})
}

func completeCommand(c *console) *cobra.Command {
	var f deliveryFlags
	cmd := &cobra.Command{
		Use:   "complete ID [VALUE]",
		Short: "Complete a task, as the person whose token is in SEGNO_TOKEN",
		Long:  "Complete gives a task its data, which must fit its schema. A VALUE is JSON, XML,\n@FILE, or @- for standard input; without one it is null.",
		Args:  needs(1, 2, "the id of a task and at most one VALUE; if that has spaces, put it in quotes"),
	}
	cmd.Flags().StringArrayVar(&f.inputs, "input", nil, "the `VALUE`, in place of the argument")
	f.limits.offerMessageSize(cmd)
	return remoteCommand(c, cmd, func(ctx context.Context, r *remote, args []string) error {
		d, err := f.delivery("", "", args[1:])
		if err != nil {
			return err
		}
		return r.workOn(ctx, args[0], "complete", d.Body)
	})
}

func (r *remote) workOn(ctx context.Context, id, verb string, data segno.Value) error {
	task, err := r.WorkOn(ctx, id, verb, data)
	switch {
	case err != nil:
		return err
	case r.asJSON:
		r.stdout.document(task.JSON)
	default:
		r.stdout.table([][]string{{task.Value.ID, taskStanding(task.Value)}})
	}
	return nil
}
