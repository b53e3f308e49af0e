package explore

import (
	"context"
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/segnotest"
)

// model is what stays the same throughout the search of one test.
type model struct {
	*segnotest.Scenario
	file *segnotest.File
	test *segnotest.Test
	ctx  context.Context
	// faults is how many calls may be made to fail in a run.
	faults int
	limits segno.Limits
	tables []*decision.Table
	// acts has the test's acts by kind. Those of a kind are written alike, so which of them comes first is all one.
	acts [][]segnotest.Act
	// scripted has the operations that the test gives answers, sorted, as world.scripts has them.
	scripted            []string
	readsClock, resends bool
	// punctual is true if no call may be held up, and piles if work may pile up behind one that is.
	punctual, piles bool

	programs  programs
	addresses map[*dsl.Process]*interp.Addresses
	faultsOf  map[*dsl.Activity][]*fault
	// telling is true while turns are to keep their history.
	telling bool
}

func newModel(ctx context.Context, file *segnotest.File, test *segnotest.Test, faults int) (*model, error) {
	scenario, err := file.Scenario(test)
	if err != nil {
		return nil, err
	}
	m := &model{
		Scenario: scenario, file: file, test: test, ctx: ctx, faults: faults, limits: file.Loader.Engine.OrDefaults(),
		addresses: map[*dsl.Process]*interp.Addresses{}, faultsOf: map[*dsl.Activity][]*fault{},
	}
	m.programs = programs{ctx: ctx, limit: m.limits.MessageBytes, results: map[job]interp.Answer{}}
	_, m.tables = file.Process.Used()
	for name := range m.Answers {
		m.scripted = append(m.scripted, name)
	}
	slices.Sort(m.scripted)
	for _, act := range m.Acts {
		kind := slices.IndexFunc(m.acts, func(alike []segnotest.Act) bool { return sameAct(alike[0].Source, act.Source) })
		if kind < 0 {
			kind, m.acts = len(m.acts), append(m.acts, nil)
		}
		m.acts[kind] = append(m.acts[kind], act)
		m.resends = m.resends || act.Command == segnotest.Resend
	}
	for _, p := range m.Processes {
		m.addresses[p] = &interp.Addresses{Partners: map[string]string{}}
		for name, partner := range p.Partners {
			if partner.Binding != nil || partner.Operations != nil {
				m.addresses[p].Partners[name] = "urn:segno:partner:" + name
			}
		}
	}
	m.readsClock, m.piles = m.mayReadClock(), slices.ContainsFunc(m.Processes, mayPileUp)
	return m, nil
}

func sameAct(a, b *source.Node) bool {
	return sameNode(without(a, "description", "refused"), without(b, "description", "refused"))
}

func sameNode(a, b *source.Node) bool {
	return a == b || a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, sameNode) &&
		slices.EqualFunc(a.Entries, b.Entries, func(a, b source.Entry) bool { return a.Key.Text == b.Key.Text && sameNode(a.Value, b.Value) })
}

func without(n *source.Node, keys ...string) *source.Node {
	entries := slices.DeleteFunc(slices.Clone(n.Entries), func(e source.Entry) bool { return slices.Contains(keys, e.Key.Text) })
	return &source.Node{Kind: source.Map, Entries: entries}
}

func (m *model) process(name string) *dsl.Process {
	for _, p := range m.Processes {
		if p.Name == name {
			return p
		}
	}
	return nil
}

func (m *model) table(name string) *decision.Table {
	for _, table := range m.tables {
		if table.Name == name {
			return table
		}
	}
	return nil
}

// begin returns the first turn of every run, in which a process that no message starts is started.
func (m *model) begin() (*turn, error) {
	t := m.newTurn(&world{scripts: make([]script, len(m.scripted)), played: make([]int, len(m.acts)), punctual: m.punctual}, move{act: -1, pending: -1}, 0)
	if p := m.file.Process; !p.StartsByMessage {
		t.create(p, m.Input, nil)
	}
	if err := t.finish(); err != nil {
		return nil, err
	}
	m.place(t.world, startingZone())
	return t, nil
}
