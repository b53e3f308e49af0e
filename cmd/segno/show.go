package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/segno/segno"
	"github.com/segno/segno/server/api"
)

func showCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show what an instance waits for, or why it is suspended",
		Long: `Show says where an instance stands: what it waits for, or why it is suspended and
which commands would help. Long values are cut; --json has them whole.`,
		Args: needs(1, 1, "the id of one instance; find it with 'segno list'"),
	}
	return remoteCommand(c, cmd, func(ctx context.Context, r *remote, args []string) error {
		in, err := r.Instance(ctx, args[0])
		switch {
		case err != nil:
			return err
		case r.asJSON:
			r.stdout.document(in.JSON)
		default:
			r.stdout.table(slices.Concat(standing(in.Value), contents(in.Value)))
		}
		return nil
	})
}

// standing says where an instance stands, and what would move it on.
func standing(in api.Instance) (f fields) {
	f.add("instance", in.ID)
	f.add("process", in.Process+", version "+in.Version)
	f.add("status", in.Status)
	f.add("parent", in.Parent)
	f.add("started", localTime(in.Started))
	f.add("ended", localTime(in.Ended))
	f.add("reason", in.Reason)
	if in.Fault != nil {
		f.add("fault", faultText(*in.Fault, in.FaultMessage, in.FaultData))
	}
	var waits []string
	for _, wait := range in.WaitingFor {
		waits = append(waits, fmt.Sprintf("%s, at %s:%d (%s)", wait.Text, wait.File, wait.Line, wait.Activity))
	}
	f.add("waits for", waits...)
	if in.Owes {
		f.add("owes", "sends that are not delivered; those that it gave up are in 'segno messages --fate dead'")
	}
	if in.Status == string(segno.Suspended) {
		f.add("what helps", remedies(in)...)
	}
	return f
}

func remedies(in api.Instance) (lines []string) {
	helpful := []string{"resume", "cancel", "terminate"}
	if in.Fault != nil {
		helpful = []string{"retry", "skip", "fail", "cancel", "terminate"}
	}
	for _, command := range commands {
		if command.name == "cancel" && in.Fault != nil {
			command.effect += ", unless it is an undo that failed"
		}
		if slices.Contains(helpful, command.name) {
			lines = append(lines, fmt.Sprintf("segno %-9s %s  %s", command.name, in.ID, command.effect))
		}
	}
	return lines
}

func contents(in api.Instance) (f fields) {
	var children, keys, variables []string
	for _, key := range in.Keys {
		if !key.Held {
			key.Key += " (released)"
		}
		keys = append(keys, key.Key)
	}
	for _, name := range slices.Sorted(maps.Keys(in.Variables)) {
		variables = append(variables, name+" = "+cmp.Or(glimpse(in.Variables[name], fieldWidth), "null"))
	}
	for _, child := range in.Children {
		children = append(children, fmt.Sprintf("%s  %s, %s", child.ID, child.Process, child.Status))
	}
	if len(children) >= api.DefaultLimit {
		children = append(children, "list all with 'segno list --parent "+in.ID+"'")
	}
	f.add("children", children...)
	f.add("keys", keys...)
	f.add("variables", variables...)
	f.add("output", glimpse(in.Output, fieldWidth))
	return f
}
