package main

import (
	"cmp"
	"context"
	"math"

	"github.com/spf13/cobra"

	"github.com/segno/segno"
	"github.com/segno/segno/server/api"
)

func messagesCommand(c *console) *cobra.Command {
	var process string
	var page pageFlags
	fate := oneOf{kind: "fate", words: []string{"consumed", "held", "dead", "refused", "ignored"}}
	cmd := &cobra.Command{
		Use:     "messages [ID]",
		Short:   "List messages and their fates, or show one",
		Example: "  segno messages --fate dead\n  segno messages resend 1842",
		Args:    needs(0, 1, "at most one id, or resend and some ids"),
	}
	cmd.Flags().StringVar(&process, "process", "", "only those to the process with this `NAME`")
	fate.offer(cmd, "fate", "only those that are")
	page.offer(cmd)
	cmd.AddCommand(resendCommand(c))
	return remoteCommand(c, cmd, func(ctx context.Context, r *remote, args []string) error {
		if len(args) == 1 {
			return r.showMessage(ctx, args[0])
		}
		list, err := r.Messages(ctx, process, fate.word, page.span())
		if err != nil {
			return err
		}
		printList(r, list, "messages", []string{"ID", "TO", "FATE", "ARRIVED", "INSTANCE", "BODY", "REASON"}, func(m api.Message) []string {
			return []string{m.ID, addressee(m), m.Fate, localTime(m.Arrived), orEmpty(m.Instance), glimpse(m.Body, cellWidth), abridge(reason(m), fieldWidth)}
		})
		return nil
	})
}

func (r *remote) showMessage(ctx context.Context, id string) error {
	message, err := r.Message(ctx, id)
	if err != nil {
		return err
	}
	if r.asJSON {
		r.stdout.document(message.JSON)
		return nil
	}
	m := message.Value
	var f fields
	f.add("message", m.ID)
	f.add("to", addressee(m))
	f.add("arrived", localTime(m.Arrived))
	f.add("fate", m.Fate+", since "+localTime(m.Since))
	f.add("instance", orEmpty(m.Instance))
	f.add("reason", reason(m))
	f.add("body", cmp.Or(glimpse(m.Body, 10*fieldWidth), "null"))
	if m.Fate == string(segno.Dead) {
		f.add("what helps", "segno resend "+m.ID)
	}
	r.stdout.table(f)
	return nil
}

func addressee(m api.Message) string {
	switch {
	case m.Operation == "":
		return m.Process + " (start)"
	case m.Process == "":
		return m.Operation + " (published)"
	case m.Outbound:
		return m.Operation + " (sent by " + m.Process + ")"
	}
	return m.Process + "." + m.Operation
}

func reason(m api.Message) string {
	if m.Fault != "" && m.Reason != "" {
		return m.Fault + ": " + m.Reason
	}
	return m.Fault + m.Reason
}

func resendCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resend ID...",
		Short: "Send dead messages again",
		Long:  "Resend sends dead messages again, under the same ids. One that would be refused stays dead.",
		Args:  needs(1, math.MaxInt, "the ids of dead messages; find them with 'segno messages --fate dead'"),
	}
	return remoteCommand(c, cmd, func(ctx context.Context, r *remote, ids []string) error {
		return r.each(ids, func(id string) error {
			receipt, err := r.Resend(ctx, id)
			switch {
			case err != nil:
				return err
			case r.asJSON:
				r.stdout.document(receipt.JSON)
			default:
				r.printReceipt(receipt.Value)
			}
			return nil
		})
	})
}
