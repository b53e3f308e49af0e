package service

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/segno/segno"
	"github.com/segno/segno/internal/survey"
	"github.com/segno/segno/server"
	"github.com/segno/segno/sources"
	"github.com/segno/segno/store/memory"
)

// front is what stands between a deployment and the world: its sources and its people.
type front struct {
	plan   *sources.Plan
	people server.People
}

func (c Config) buildFront(d survey.Deployment) (f front, _ error) {
	var unbuilt, unknown error
	if f.plan, unbuilt = sources.Build(d.Sources, d.Processes, os.LookupEnv); unbuilt == nil && postgresAddress.MatchString(c.Store) {
		f.plan.Share()
	}
	f.people, unknown = server.NewPeople(d.People, os.LookupEnv, c.Token, c.SendToken)
	return f, cmp.Or(unbuilt, unknown)
}

// rehearse finds what only an engine would refuse, such as a binding whose ${env.X} is not set, and builds the front.
func (c Config) rehearse(d survey.Deployment) (front, error) {
	engine, err := segno.New(segno.Config{
		Processes: d.Processes, Decisions: d.Decisions, Bindings: d.Bindings, Drivers: sources.Drivers, Store: memory.New(), Logger: slog.New(slog.DiscardHandler),
	})
	if err == nil {
		err = engine.Close()
	}
	f, unbuilt := c.buildFront(d)
	return f, cmp.Or(err, unbuilt)
}

func (c Config) reload(ctx context.Context, engine *segno.Engine, runner *sources.Runner, people *atomic.Pointer[server.People]) {
	before, tables := engine.Processes(), engine.Decisions()
	var f front
	d, err := c.Load()
	if err == nil {
		f, err = c.buildFront(d)
	}
	if err == nil {
		err = engine.Reload(ctx, d.Processes, d.Bindings, d.Decisions...)
	}
	if err != nil {
		for problem := range strings.SplitSeq(err.Error(), "\n") {
			c.Logger.Error("cannot reload", "error", problem)
		}
		c.Logger.Error("the reload failed; the old processes and bindings are kept")
		return
	}
	people.Store(&f.people)
	c.warnIfUnguarded(f.people)
	runner.Replace(f.plan)
	changed := c.logChanges(before, engine.Processes()) + c.logTables(tables, engine.Decisions())
	c.Logger.Info("reloaded", "processes", len(d.Processes), "changed", changed)
}

func (c Config) logChanges(before, after []*segno.Process) (changed int) {
	versions := map[string]string{}
	for _, p := range before {
		versions[p.Name] = p.Version
	}
	for _, p := range after {
		switch old := versions[p.Name]; {
		case old == "":
			c.Logger.Info("a process is added", "process", p.Name, "version", p.Version, "file", p.File)
			changed++
		case old != p.Version:
			c.Logger.Info("a process has a new version", "process", p.Name, "version", p.Version, "was", old, "file", p.File)
			changed++
		}
		delete(versions, p.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		c.Logger.Info("a process is removed; its instances run to their end", "process", name, "was", versions[name])
	}
	return changed + len(versions)
}

func (c Config) logTables(before, after []*segno.Decision) (changed int) {
	for _, t := range after {
		if !slices.ContainsFunc(before, func(old *segno.Decision) bool { return old.Version == t.Version }) {
			c.Logger.Info("a decision table has a new version", "decision", t.Name, "version", t.Version, "file", t.File)
			changed++
		}
	}
	return changed
}
