package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/segno/segno/internal/client"
)

// remote is what the commands that talk to a server have in common.
type remote struct {
	*console
	*client.Client
	asJSON bool
}

// remoteCommand completes a command with --server and --json.
func remoteCommand(c *console, cmd *cobra.Command, run func(ctx context.Context, r *remote, args []string) error) *cobra.Command {
	r := &remote{console: c}
	var server string
	cmd.Flags().StringVar(&server, "server", "", "the server's `URL` (default $SEGNO_SERVER, or http://"+defaultAddress+")")
	cmd.Flags().BoolVar(&r.asJSON, "json", false, "print the API's JSON")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		// An empty variable in a script must not send a command to some other server.
		if server == "" && cmd.Flags().Changed("server") {
			return usagef("--server needs a URL")
		}
		if r.Client, err = client.New(cmp.Or(server, os.Getenv("SEGNO_SERVER"), defaultAddress), token("SEGNO_TOKEN")); err != nil {
			return usagef("--server or SEGNO_SERVER: %w", err)
		}
		err = run(cmd.Context(), r, args)
		r.printRefusal(err)
		return err
	}
	return cmd
}

func (r *remote) printRefusal(err error) {
	if refusal, ok := errors.AsType[*client.Refusal](err); ok && r.asJSON {
		r.stdout.document(refusal.JSON)
	}
}

// each acts on every id, going on past those that the server refuses.
func (r *remote) each(ids []string, act func(id string) error) (outcome error) {
	for _, id := range ids {
		err := act(id)
		if refusal, ok := errors.AsType[*client.Refusal](err); ok && refusal.IsOfOne() {
			r.printRefusal(err)
			r.notef("%s: %v", id, err)
			outcome = errReported
		} else if err != nil {
			return fmt.Errorf("%s: %w", id, err)
		}
	}
	return outcome
}

// needs takes from least to most arguments, and says what they are if it gets others.
func needs(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usagef("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}
