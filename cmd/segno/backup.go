package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/segno/segno/internal/service"
)

func backupCommand(c *console) *cobra.Command {
	var store string
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Make a consistent copy of a store, even while it is in use",
		Long: `Backup copies a SQLite store into one new file, even while a server uses it.
It reads the store itself, so run it on the server's machine.`,
		Example: "  segno backup monday.db --store /var/lib/segno/segno.db",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return usagef("backup needs one file to write; name the store to copy with --store")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			err := service.Backup(ctx, store, args[0])
			if err == nil && c.stderr.terminal {
				c.notef("copied %s to %s", store, args[0])
			}
			return err
		},
	}
	cmd.Flags().StringVar(&store, "store", defaultStore, "the SQLite `FILE` to copy")
	return cmd
}
