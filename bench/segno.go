package main

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/store/memory"
	"github.com/segno/segno/store/postgres"
	"github.com/segno/segno/store/sqlite"
)

//go:embed processes
var processFiles embed.FS

// segnoEngine has the default settings, and so keeps history.
type segnoEngine struct {
	*segno.Engine
	meter      meter
	closeStore func() error
}

// openSegno uses the machine's clock if now is nil.
func openSegno(ctx context.Context, store, address string, now func() time.Time) (*segnoEngine, error) {
	e := &segnoEngine{closeStore: func() error { return nil }}
	config := segno.Config{Partners: segno.Partners{"work": segno.Func(next)}, Logger: errorsOnly, Meter: &e.meter, Now: now}
	files, err := fs.Glob(processFiles, "processes/*.yaml")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		process, err := segno.LoadFS(processFiles, file)
		if err != nil {
			return nil, err
		}
		config.Processes = append(config.Processes, process)
	}
	switch store {
	case "memory":
		config.Store = memory.New()
	case "sqlite":
		s, err := sqlite.Open(address)
		if err != nil {
			return nil, err
		}
		config.Store, e.closeStore = s, s.Close
	case "postgres":
		s, err := postgres.Open(ctx, address)
		if err != nil {
			return nil, err
		}
		config.Store, e.closeStore = s, s.Close
	}
	if e.Engine, err = segno.New(config); err != nil {
		return nil, errors.Join(err, e.closeStore())
	}
	return e, nil
}

func (e *segnoEngine) close() error { return errors.Join(e.Close(), e.closeStore()) }

func (e *segnoEngine) saga5(ctx context.Context, n int) (int, error) {
	return outputOf(e.Run(ctx, "saga5", n))
}

func (e *segnoEngine) callback(ctx context.Context, n int) (int, error) {
	id, err := e.Start(ctx, "callback", n)
	if err != nil {
		return 0, err
	}
	if _, err := e.Send(ctx, "callback", "pay", paymentFor(n)); err != nil {
		return 0, err
	}
	return outputOf(e.Wait(ctx, id))
}

func outputOf(in *segno.Instance, err error) (output int, _ error) {
	if err == nil {
		err = in.Output.Decode(&output)
	}
	return output, err
}

// meter counts commits, and tells of the end of each instance once that is committed.
type meter struct {
	commits atomic.Int64
	// ended is set, if at all, before the first instance starts.
	ended func()
}

func (m *meter) Commit(int, time.Duration, error)           { m.commits.Add(1) }
func (*meter) Message(string, string, segno.Fate)           {}
func (*meter) Call(segno.Call, *segno.Fault, time.Duration) {}

func (m *meter) Ended(segno.Summary) {
	if m.ended != nil {
		m.ended()
	}
}
