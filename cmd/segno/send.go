package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/client"
	"github.com/segno/segno/server/api"
)

// deliveryFlags are those of start, send and publish.
type deliveryFlags struct {
	inputs        []string
	instance, key string
	wait          duration
	limits        limits
}

func (f *deliveryFlags) offer(cmd *cobra.Command, input string) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.inputs, "input", nil, input)
	flags.StringVar(&f.key, "idempotency-key", "", "a repeat with the same `KEY` gets the first one's answer, and does nothing more (default a random one)")
	f.limits.offerMessageSize(cmd)
}

// delivery reads the one VALUE that --input and the arguments may have between them.
func (f *deliveryFlags) delivery(process, operation string, values []string) (d client.Delivery, err error) {
	arg := argument{flag: "--input", text: "null"}
	switch {
	case len(f.inputs)+len(values) > 1:
		return d, usagef("there can be only one VALUE; if it has spaces, put it in quotes")
	case len(values) == 1:
		arg = argument{flag: "the message", text: values[0]}
	case len(f.inputs) == 1:
		arg.text = f.inputs[0]
	}
	d = client.Delivery{Process: process, Operation: operation, Instance: f.instance, Key: cmp.Or(f.key, rand.Text()), Wait: f.wait.length}
	d.Body, err = arg.value(f.limits.engine.OrDefaults().MessageBytes)
	return d, err
}

// withRemedy tells how to go on safely after an error that leaves the outcome open.
func withRemedy(err error, d client.Delivery) error {
	if _, unsure := errors.AsType[*client.UnsureError](err); unsure {
		return fmt.Errorf("%w\n  it may have been accepted; to repeat it safely, add --idempotency-key %s", err, d.Key)
	}
	// A microflow's message has no id, and a repeat would run it again.
	if refusal, ok := errors.AsType[*client.Refusal](err); ok && refusal.Value.Name == api.Timeout && refusal.Value.ID != "" {
		return fmt.Errorf("%w\n  to wait again without sending it twice, repeat this with --idempotency-key %s", err, d.Key)
	}
	return err
}

func startCommand(c *console) *cobra.Command {
	var f deliveryFlags
	cmd := &cobra.Command{
		Use:   "start PROCESS",
		Short: "Start an instance of a process",
		Long: `Start starts an instance of a process that no message starts, and prints its id.

With --wait it prints the instance's output instead, and fails unless the instance
completes in that time. A microflow is always waited for.
A VALUE is JSON, XML, @FILE, or @- for standard input.`,
		Example: `  segno start trip --input '{"city": "Oslo"}' --wait 1m`,
		Args:    needs(1, 1, "the name of one process; a VALUE goes after --input"),
	}
	f.offer(cmd, "the `VALUE` of input")
	cmd.Flags().Var(&f.wait, "wait", "wait so long for the instance to end")
	return remoteCommand(c, cmd, f.start)
}

func (f *deliveryFlags) start(ctx context.Context, r *remote, args []string) error {
	d, err := f.delivery(args[0], "", nil)
	if err != nil {
		return err
	}
	started, err := r.Start(ctx, d)
	if err != nil {
		return withRemedy(err, d)
	}
	in, waited := started.Value, d.Wait > 0 || started.Value.Microflow
	completed := in.Status == string(segno.Completed)
	switch {
	case r.asJSON:
		r.stdout.document(started.JSON)
	case waited && completed:
		r.notef("the instance %s completed", in.ID)
		r.stdout.document(in.Output)
	default:
		r.stdout.table([][]string{{in.ID}})
	}
	if in.Status == api.StatusPurged {
		r.notef("this repeats a start whose instance has ended and been purged, so its outcome is no longer known")
		if waited {
			return errReported
		}
	}
	if waited && !completed {
		r.notef("the instance has not completed")
		r.stderr.table(standing(in))
		return errReported
	}
	return nil
}

func sendCommand(c *console) *cobra.Command {
	f := deliveryFlags{wait: duration{30 * time.Second, "30s"}}
	cmd := &cobra.Command{
		Use:   "send PROCESS OP [VALUE]",
		Short: "Send a message to a process",
		Long: `Send sends a message, and prints its reply or, if it is one-way, its id and fate.

A VALUE is JSON, XML, @FILE, or @- for standard input; without one it sends null.
If the server is unavailable for a moment, it tries again with the same idempotency key.`,
		Example: `  segno send order place '{"id": 4711}'
  segno send order.pay @payment.xml --idempotency-key pay-4711`,
	}
	f.offer(cmd, "the message's `VALUE`, in place of the argument")
	cmd.Flags().Var(&f.wait, "wait", "wait so long for a reply")
	cmd.Flags().StringVar(&f.instance, "instance", "", "address the message to the instance with this `ID`")
	return remoteCommand(c, cmd, func(ctx context.Context, r *remote, args []string) error {
		if f.instance == "" && cmd.Flags().Changed("instance") {
			return usagef("--instance needs an id")
		}
		return f.send(ctx, r, args)
	})
}

func (f *deliveryFlags) send(ctx context.Context, r *remote, args []string) error {
	if args = splitOperation(args, len(f.inputs) > 0); len(args) < 2 {
		return usagef("send needs a process and an operation, as in 'segno send order place VALUE'")
	}
	d, err := f.delivery(args[0], args[1], args[2:])
	if err != nil {
		return err
	}
	sent, err := r.Send(ctx, d)
	switch {
	case err != nil:
		return withRemedy(err, d)
	case sent.Receipt != nil && !r.asJSON:
		r.printReceipt(*sent.Receipt)
	case sent.IsXML && r.asJSON:
		r.stdout.document(expr.JSON(strings.TrimSpace(string(sent.Body))))
	default:
		r.stdout.document(sent.Body)
	}
	if sent.Fault != nil {
		return fmt.Errorf("the reply is the fault %s", faultText(sent.Fault.Name, sent.Fault.Message, sent.Fault.Data))
	}
	return nil
}

// splitOperation makes two arguments of PROCESS.OP. A process's name may have a dot too, so it leaves alone
// a command line that is whole without that.
func splitOperation(args []string, hasInput bool) []string {
	if len(args) == 1 || len(args) == 2 && !hasInput {
		if dot := strings.LastIndex(args[0], "."); dot >= 0 {
			return append([]string{args[0][:dot], args[0][dot+1:]}, args[1:]...)
		}
	}
	return args
}

func (c *console) printReceipt(receipt api.Receipt) {
	text := "message " + receipt.Message + " " + receipt.Fate
	if receipt.Instance != nil {
		text += ", instance " + *receipt.Instance
	}
	c.stdout.table([][]string{{text}})
}
