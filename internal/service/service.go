// Package service is the life of `segno serve`: it joins an engine to a store, a listener and sources, reloads it
// and drains it.
package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/internal/survey"
	"github.com/segno/segno/server"
	"github.com/segno/segno/sources"
)

// Config says what is served, and how.
type Config struct {
	// Load reads the processes and bindings, at the start and at each reload.
	Load func() (survey.Deployment, error)
	// Store is the name of a SQLite file, the URL of a PostgreSQL database, or "memory".
	Store  string
	Listen string
	// PublicURL is where partners reach the server. If it is empty, that is where it listens.
	PublicURL        string
	Token, SendToken string
	Retain           time.Duration
	// Drain bounds the wait for the calls in flight, when stopping.
	Drain   time.Duration
	Limits  segno.Limits
	Logger  *slog.Logger
	Version string
}

// Run serves until stop is closed. It does not touch the store unless the files and settings are sound.
func Run(ctx context.Context, config Config, reload <-chan os.Signal, stop <-chan struct{}) error {
	address, err := config.address()
	if err != nil {
		return err
	}
	deployment, err := config.Load()
	if err != nil {
		return err
	}
	front, err := config.rehearse(deployment)
	if err != nil {
		return err
	}
	if err := config.run(ctx, address, deployment, front, reload, stop); err != nil {
		return err
	}
	config.Logger.Info("stopped")
	return nil
}

func (c Config) run(ctx context.Context, address *net.TCPAddr, deployment survey.Deployment, front front, reload <-chan os.Signal, stop <-chan struct{}) (err error) {
	tracing, flush, err := c.tracing(ctx)
	if err != nil {
		return err
	}
	defer flush()
	db, closeStore, err := openStore(ctx, c.Store)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeStore()) }()
	// The engine comes last, as it stores the new versions and calls partners at once.
	listener, err := listen(address)
	if err != nil {
		return err
	}
	defer listener.Close()
	metrics := server.NewMetrics()
	engine, err := segno.New(segno.Config{
		Processes: deployment.Processes, Decisions: deployment.Decisions, Bindings: deployment.Bindings, Store: db, Limits: c.Limits, Retain: c.Retain,
		Logger: c.Logger, Meter: metrics, TracerProvider: tracing, Drivers: sources.Drivers, PublicURL: c.publicURL(listener.Addr().(*net.TCPAddr)),
	})
	if err != nil {
		return aboutStore(c.Store, err)
	}
	defer c.drain(ctx, engine)
	runner := sources.Start(engine, front.plan, c.Logger)
	defer runner.Close()

	var people atomic.Pointer[server.People]
	people.Store(&front.people)
	draining := make(chan struct{})
	web := newWebServer(c.Logger, server.New(engine, server.Config{
		Token: c.Token, SendToken: c.SendToken, People: func() server.People { return *people.Load() },
		Loopback: address.IP.IsLoopback(), PublicURL: c.PublicURL,
		Metrics: metrics, Logger: c.Logger, Limits: c.Limits, Version: c.Version, Draining: draining, Webhook: runner.Webhook,
	}))
	web.RegisterOnShutdown(func() { close(draining) })
	defer shutDown(ctx, web)
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	c.announce(engine, front.people, storeName(c.Store, db), listener.Addr())
	for {
		select {
		case <-reload:
			c.reload(ctx, engine, runner, &people)
		case <-stop:
			return nil
		case err := <-failed:
			return fmt.Errorf("cannot accept connections: %w", err)
		}
	}
}

func (c Config) announce(engine *segno.Engine, people server.People, store string, address net.Addr) {
	for _, p := range engine.Processes() {
		c.Logger.Info("serving a process", "process", p.Name, "version", p.Version, "file", p.File)
	}
	for _, t := range engine.Decisions() {
		c.Logger.Info("serving a decision table", "decision", t.Name, "version", t.Version, "file", t.File)
	}
	if c.Store == inMemory {
		c.Logger.Warn("the store is in memory, so every instance is lost when the server stops")
	}
	if c.Token == "" && c.SendToken != "" {
		c.Logger.Warn("SEGNO_SEND_TOKEN restricts nobody unless SEGNO_TOKEN is set too")
	}
	c.warnIfUnguarded(people)
	c.Logger.Info("listening", "url", "http://"+address.String(), "store", store, "release", c.Version)
}

func (c Config) warnIfUnguarded(people server.People) {
	if c.Token == "" && !people.None() {
		c.Logger.Warn("SEGNO_TOKEN is not set, so anybody on this machine is an operator, who can read every task and repair an instance past its approvals")
	}
}

func (c Config) drain(ctx context.Context, engine *segno.Engine) {
	ctx, cancel := context.WithTimeout(ctx, c.Drain)
	defer cancel()
	c.Logger.Info("draining", "limit", c.Drain.String())
	if err := engine.Drain(ctx); err != nil {
		c.Logger.Warn("the drain was cut short; calls still in flight will be made again at the next start", "error", err)
	}
}
