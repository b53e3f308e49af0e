package main

import (
	"context"
	"math"
	"strings"

	"github.com/spf13/cobra"
)

// commands are those that an operator can give an instance.
var commands = []struct{ name, effect string }{
	{"suspend", "stop an instance where it is; its messages and timers keep"},
	{"resume", "let a suspended instance go on"},
	{"retry", "run the failed activity again"},
	{"skip", "go on as if the failed activity had completed"},
	{"fail", "let the failed activity's fault go on its way"},
	{"cancel", "stop an instance, and undo its work"},
	{"terminate", "end an instance at once, undoing nothing"},
}

func instanceCommands(c *console) (all []*cobra.Command) {
	for _, command := range commands {
		cmd := &cobra.Command{
			Use:   command.name + " ID...",
			Short: strings.ToUpper(command.effect[:1]) + command.effect[1:],
			Args:  needs(1, math.MaxInt, "the ids of instances; find them with 'segno list'"),
		}
		all = append(all, remoteCommand(c, cmd, func(ctx context.Context, r *remote, ids []string) error {
			return r.each(ids, func(id string) error { return r.command(ctx, id, command.name) })
		}))
	}
	return all
}

func (r *remote) command(ctx context.Context, id, name string) error {
	in, err := r.Command(ctx, id, name)
	switch {
	case err != nil:
		return err
	case r.asJSON:
		r.stdout.document(in.JSON)
	default:
		r.stdout.table([][]string{{in.Value.ID, in.Value.Status, in.Value.Reason}})
	}
	return nil
}
