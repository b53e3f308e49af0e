package main

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/segno/segno"
	"github.com/segno/segno/internal/service"
	"github.com/segno/segno/internal/survey"
)

const (
	defaultStore   = "segno.db"
	defaultAddress = "127.0.0.1:7346"
)

type serveFlags struct {
	store, listen, bind string
	publicURL           string
	retain, drain       duration
	logFormat, logLevel oneOf
	limits              limits
}

func serveCommand(c *console) *cobra.Command {
	f := serveFlags{
		retain: duration{30 * 24 * time.Hour, "30d"}, drain: duration{30 * time.Second, "30s"},
		logFormat: oneOf{"text", "format", []string{"text", "json"}},
		logLevel:  oneOf{"info", "level", []string{"debug", "info", "warn", "error"}},
	}
	cmd := &cobra.Command{
		Use:   "serve PATH...",
		Short: "Run processes durably, behind the HTTP API",
		Long: `Serve runs the processes in some files or folders, and keeps their instances in a store.

SIGHUP rereads the processes and bindings, and keeps the old ones if the new are
invalid. SIGTERM or Ctrl-C stops it, once the calls in flight are answered.

To listen on any address but loopback it needs SEGNO_TOKEN, which clients must
then present. SEGNO_SEND_TOKEN admits to sending messages, and nothing else.
Without SEGNO_TOKEN anybody on this machine is an operator, so set it if people
work on tasks.`,
		Example: "  segno serve ./processes\n  segno serve order.yaml --store memory --listen 127.0.0.1:0",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("serve needs a file or a folder of processes, as in 'segno serve .'")
			}
			return nil
		},
		ValidArgsFunction: completeYAML,
		RunE:              func(cmd *cobra.Command, paths []string) error { return f.serve(cmd.Context(), c, paths) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.store, "store", defaultStore, "keep instances in this SQLite `FILE`, at a postgres:// URL, or in \"memory\"")
	flags.StringVar(&f.listen, "listen", defaultAddress, "listen on `HOST:PORT`; port 0 takes a free one")
	flags.StringVar(&f.publicURL, "public-url", "", "tell SOAP partners to call back at `URL` (default where it listens)")
	flags.StringVar(&f.bind, "bind", "", "read bindings from `FILE` (default bindings.yaml beside each process)")
	flags.Var(&f.retain, "retain", "how long to keep ended instances; 0 keeps all")
	flags.Var(&f.drain, "drain", "how long to wait for calls in flight when stopping")
	f.logFormat.offer(cmd, "log-format", "how to write the log")
	f.logLevel.offer(cmd, "log-level", "the least that is logged")
	f.limits.offer(cmd, f.limits.ofFiles(), f.limits.ofEngine(), []limit{{"cached-instances", &f.limits.engine.CachedInstances, false}})
	_ = cmd.RegisterFlagCompletionFunc("bind", completeYAML)
	return cmd
}

func (f *serveFlags) serve(ctx context.Context, c *console, paths []string) error {
	if _, _, err := net.SplitHostPort(f.listen); err != nil {
		return usagef("--listen needs HOST:PORT, as in %s, but was given %q", defaultAddress, f.listen)
	}
	if f.store == "" {
		return usagef("--store needs the name of a file, a postgres:// URL, or memory")
	}
	if err := segno.CheckPublicURL(f.publicURL); err != nil {
		return usagef("--public-url %v", err)
	}
	log := f.logger(c)
	reload := make(chan os.Signal, 1)
	signal.Notify(reload, syscall.SIGHUP)
	stop := catchInterrupt(
		func() { log.Info("stopping; press Ctrl-C again to quit at once") },
		func() { log.Warn("quitting; the calls in flight will be made again at the next start") },
	)
	err := service.Run(ctx, service.Config{
		Load:  func() (survey.Deployment, error) { return survey.Deploy(paths, f.bind, f.limits.files) },
		Store: f.store, Listen: f.listen, PublicURL: f.publicURL, Token: token("SEGNO_TOKEN"), SendToken: token("SEGNO_SEND_TOKEN"),
		Retain: f.retain.length, Drain: f.drain.length, Limits: f.limits.engine, Logger: log, Version: moduleVersion(),
	}, reload, stop)
	if report, ok := errors.AsType[survey.Report](err); ok {
		c.stderr.render(report.Mistakes)
		for _, err := range report.Unchecked {
			c.complain(err)
		}
		return errReported
	}
	return err
}

// token drops the line break that a secret read from a file often has, and that no header could carry.
func token(variable string) string { return strings.TrimSpace(os.Getenv(variable)) }

func (f *serveFlags) logger(c *console) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(f.logLevel.word)) // The flag takes only slog's own names.
	// Unlike a command's stream, a log goes on after a write has failed, as one does while the disk is full.
	to, options := c.stderr.file, &slog.HandlerOptions{Level: level}
	if f.logFormat.word == "json" {
		return slog.New(slog.NewJSONHandler(to, options))
	}
	return slog.New(slog.NewTextHandler(to, options))
}
