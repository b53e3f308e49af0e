package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/segno/segno/server/api"
)

func publishCommand(c *console) *cobra.Command {
	var f deliveryFlags
	cmd := &cobra.Command{
		Use:   "publish OP [VALUE]",
		Short: "Send a message to every process that subscribes to it",
		Long: `Publish gives a message to every process that has the operation, and prints its fate
in each. If none takes it, it is kept as a dead message, and the exit code is 1.

A VALUE is JSON, XML, @FILE, or @- for standard input; without one it sends null.`,
		Example: `  segno publish payment '{"currency": "EUR", "amount": 12}'`,
		Args:    needs(1, 2, "an operation and at most one VALUE; if that has spaces, put it in quotes"),
	}
	f.offer(cmd, "the message's `VALUE`, in place of the argument")
	return remoteCommand(c, cmd, func(ctx context.Context, r *remote, args []string) error {
		d, err := f.delivery("", args[0], args[1:])
		if err != nil {
			return err
		}
		published, err := r.Publish(ctx, d)
		if err != nil {
			return withRemedy(err, d)
		}
		if r.asJSON {
			r.stdout.document(published.JSON)
		} else if receipts := published.Value.Receipts; len(receipts) > 0 {
			r.stdout.table(tabulate(receipts, []string{"PROCESS", "MESSAGE", "FATE", "INSTANCE", "REASON"}, func(c api.Copy) []string {
				return []string{c.Process, c.Message, c.Fate, orEmpty(c.Instance), abridge(reason(api.Message{Fault: c.Fault, Reason: c.Reason}), fieldWidth)}
			}))
		}
		if dead := published.Value.Dead; dead != "" {
			return fmt.Errorf("no process took it, so it is dead; 'segno messages %s' says why, and 'segno resend %[1]s' publishes it again", dead)
		}
		return nil
	})
}
