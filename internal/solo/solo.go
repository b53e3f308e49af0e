// Package solo runs one process by itself, on the memory store, until it ends or can go no further.
// It is what `segno run` does.
package solo

import (
	"context"
	"log/slog"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/sources"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
)

// Config says what to run, and who is told of it. Logger and the callbacks are required.
type Config struct {
	Process *segno.Process
	// Others are the processes that it calls. Their instances are neither traced nor part of the result.
	Others   []*segno.Process
	Bindings segno.Bindings
	Limits   segno.Limits
	Logger   *slog.Logger

	// Input starts a process that is not started by a message.
	Input segno.Value
	// Messages are sent in order, each once the engine has settled.
	Messages []Message
	// Fast skips the time in which nothing happens, and gives up once only repeating alarms have fired
	// IdleAlarms times in a row (10,000 if zero).
	Fast       bool
	IdleAlarms int

	// OnEntry is told of each entry of history, with the number from 1 of its instance. It is called on
	// another goroutine than the other callbacks.
	OnEntry func(instance int, entry segno.Entry)
	// OnSkip is told when the clock skips.
	OnSkip func(from, to time.Time)
	// OnUntaken is told of each message that no activity took, by its index: at once if it is refused
	// or ignored, and otherwise at the end.
	OnUntaken func(index int, fate segno.Fate, reason string)
}

// Result is how a run ended.
type Result struct {
	// Outputs are those of the instances that completed or, if the process has no output, their replies,
	// as JSON or XML.
	Outputs []string
	// Problems explain, in position, each instance that did not complete.
	Problems source.Errors
	// Instances counts those that started, and Refused the messages that were refused.
	Instances, Refused int
}

// Succeeded reports whether something ran, all of it completed and no message was refused.
func (r *Result) Succeeded() bool { return r.Instances > 0 && len(r.Problems) == 0 && r.Refused == 0 }

// run is one call of Run.
type run struct {
	Config
	engine  *segno.Engine
	store   store.Store
	clock   *clock
	journal *journal

	// Once the interrupt has come, it is nil and cancelling is true.
	interrupt     <-chan struct{}
	cancelling    bool
	lastCancelled string
	// open has the accepted messages whose fate is yet to be told.
	open    []accepted
	refused int
	// gaveUp is true if the run was left to its repeating alarms.
	gaveUp bool
}

// Run runs the process. When interrupt is closed it cancels the instances, and goes on until their work is undone.
// The error is source.Errors if partners are not bound.
func Run(ctx context.Context, config Config, interrupt <-chan struct{}) (*Result, error) {
	processes := append([]*segno.Process{config.Process}, config.Others...)
	for _, p := range processes {
		if unbound := unboundPartners(p, config.Bindings); unbound != nil {
			return nil, unbound
		}
	}
	r := &run{
		Config: config, store: memory.New(), clock: &clock{}, journal: newJournal(config.Process),
		interrupt: interrupt,
	}
	var err error
	r.engine, err = segno.New(segno.Config{
		Processes: processes, Store: r.store, Bindings: config.Bindings, Drivers: sources.Drivers,
		Limits: config.Limits, Logger: config.Logger, Now: r.clock.now,
		OnHistory: func(entry segno.Entry) {
			if own, a := config.Process.Activities, entry.Activity; a.ID < len(own) && own[a.ID] == a {
				config.OnEntry(r.journal.record(entry), entry)
			}
			r.journal.announce()
		},
	})
	if err != nil {
		return nil, err
	}
	defer r.engine.Close()

	if !r.Process.StartsByMessage {
		if _, err := r.engine.Start(ctx, r.Process.Name, r.Input); err != nil {
			return nil, err
		}
	}
	if err := r.sendAll(ctx); err != nil {
		return nil, err
	}
	if err := r.passTime(ctx); err != nil {
		return nil, err
	}
	return r.conclude(ctx)
}

func (r *run) conclude(ctx context.Context) (*Result, error) {
	instances, err := r.instances(ctx)
	if err != nil {
		return nil, err
	}
	// Closing waits for the last of the history, so that nothing is told after the result.
	if err := r.engine.Close(); err != nil {
		return nil, err
	}
	if err := r.tellLastFates(ctx); err != nil {
		return nil, err
	}
	result := &Result{Instances: len(instances), Refused: r.refused, Problems: r.explain(instances), Outputs: r.journal.replies}
	if hasOutput(r.Process) || len(result.Outputs) == 0 {
		result.Outputs = nil
		for _, in := range instances {
			if in.Status == segno.Completed {
				result.Outputs = append(result.Outputs, in.Output.String())
			}
		}
	}
	return result, nil
}

// instances returns all that have started, in that order.
func (r *run) instances(ctx context.Context) ([]*segno.Instance, error) {
	list, err := r.engine.List(ctx, segno.Filter{Process: r.Process.Name})
	instances := make([]*segno.Instance, len(list))
	for i := 0; i < len(list) && err == nil; i++ {
		instances[i], err = r.engine.Instance(ctx, list[i].ID)
	}
	return instances, err
}
