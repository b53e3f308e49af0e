// Package sources runs the sources of a bindings file on an engine:
//
//	plan, err := sources.Build(file.Sources, processes, os.LookupEnv)
//	runner := sources.Start(engine, plan, logger)
//	defer runner.Close() // before the engine
//
// The runner is also the http.Handler of the webhooks.
package sources

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/schedule"
	"github.com/segno/segno/partner/webhook"
)

// Plan is a set of sources that are sound, and ready to be run once.
type Plan struct{ sources []*planned }

// Share prepares the plan for a store that several engines share. They may see one folder under different
// paths, so the keys of files, which have a random part, are then kept under no path.
func (plan *Plan) Share() {
	for _, p := range plan.sources {
		if _, isFile := p.Settings.(*dsl.FileSource); isFile {
			p.storedName = "file"
		}
	}
}

type planned struct {
	*dsl.Source
	to target
	// name begins with the kind. No two sources share it. The source's keys and mark are kept under storedName.
	name, storedName string
	// A source either runs by itself, or is a webhook and answers at a path.
	runs     partner.Source
	verifier *webhook.Verifier
}

// Build checks sources against the processes and reads their ${env.X}. It connects to nothing and touches no
// file. The error is a source.Errors.
func Build(list []*dsl.Source, processes []*dsl.Process, getenv func(string) (string, bool)) (*Plan, error) {
	plan, mistakes, unbuilt := prepare(list, processes, getenv)
	if mistakes = append(mistakes, unbuilt...); mistakes != nil {
		return nil, mistakes
	}
	return plan, nil
}

// Check returns those of Build's errors that do not depend on the machine.
func Check(list []*dsl.Source, processes []*dsl.Process) source.Errors {
	_, mistakes, _ := prepare(list, processes, func(string) (string, bool) { return "", false })
	return mistakes
}

func prepare(list []*dsl.Source, processes []*dsl.Process, getenv func(string) (string, bool)) (plan *Plan, mistakes, unbuilt source.Errors) {
	plan = &Plan{}
	named := map[string]*planned{}
	for _, s := range list {
		to, mistake := resolve(s, processes)
		if mistake != nil {
			mistakes = append(mistakes, mistake)
		}
		p := &planned{Source: s, to: to}
		if err := p.build(bindings.Site{Zone: time.UTC, Getenv: getenv, Drivers: Drivers}); err != nil {
			unbuilt = append(unbuilt, &source.Error{Pos: s.Pos, Message: err.Error()})
		}
		if first := named[p.name]; first != nil {
			mistakes = append(mistakes, &source.Error{
				Pos: s.Pos, Message: fmt.Sprintf("this source would take the same messages as the one at %s", first.Pos),
				Suggestion: "keep one of them; its process can pass a message on",
			})
		} else if p.name != "" {
			named[p.name] = p
		}
		plan.sources = append(plan.sources, p)
	}
	return plan, mistakes, unbuilt
}

func (p *planned) build(site bindings.Site) (err error) {
	var kind, name string
	switch settings := p.Settings.(type) {
	case *dsl.FileSource:
		kind = "file"
		name, p.runs, err = buildFile(p.Source, settings, site)
	case *dsl.NATSSource:
		kind = "nats"
		name, p.runs, err = buildNATS(p.Source, settings, site)
	case *dsl.WebhookSource:
		kind, name = "webhook", settings.Path
		p.verifier, err = buildWebhook(settings, site)
	case *dsl.ScheduleSource:
		// One schedule may start several processes.
		kind, name = "schedule", settings.Schedule.String()+" "+cmp.Or(p.to.String(), p.To, p.Publish)
		p.runs = schedule.New(settings.Schedule, time.Now)
	default:
		return errors.New("this kind of source is not known")
	}
	if name != "" {
		p.name = kind + " " + name
	}
	p.storedName = p.name
	return err
}
