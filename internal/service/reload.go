package service

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/segno/segno"
	"github.com/segno/segno/internal/survey"
	"github.com/segno/segno/sources"
	"github.com/segno/segno/store/memory"
)

// rehearse finds what only an engine would refuse, such as a binding whose ${env.X} is not set, and builds the sources.
func rehearse(d survey.Deployment) (*sources.Plan, error) {
	engine, err := segno.New(segno.Config{
		Processes: d.Processes, Bindings: d.Bindings, Drivers: sources.Drivers, Store: memory.New(), Logger: slog.New(slog.DiscardHandler),
	})
	if err == nil {
		err = engine.Close()
	}
	plan, unbuilt := sources.Build(d.Sources, d.Processes, os.LookupEnv)
	return plan, cmp.Or(err, unbuilt)
}

func (c Config) reload(ctx context.Context, engine *segno.Engine, runner *sources.Runner) {
	before := engine.Processes()
	var plan *sources.Plan
	d, err := c.Load()
	if err == nil {
		plan, err = sources.Build(d.Sources, d.Processes, os.LookupEnv)
	}
	if err == nil {
		err = engine.Reload(ctx, d.Processes, d.Bindings)
	}
	if err != nil {
		for problem := range strings.SplitSeq(err.Error(), "\n") {
			c.Logger.Error("cannot reload", "error", problem)
		}
		c.Logger.Error("the reload failed; the old processes and bindings are kept")
		return
	}
	runner.Replace(plan)
	changed := c.logChanges(before, engine.Processes())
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
