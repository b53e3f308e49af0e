package segnotest

import (
	"cmp"
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/interp"
)

// family is what a test knows, from the history alone, of who called whom.
type family struct {
	// heads has, for each called instance, the uncalled one that its work counts for. That of a peer is "".
	heads map[string]string
	// microflows are those that nobody called, in starting order. No store has them.
	microflows []*segno.Instance
}

// processes returns the file's process, and then those that it uses.
func (f *File) processes() []*segno.Process { return withUsed(f.Process) }

func withUsed(p *segno.Process) []*segno.Process {
	if p == nil {
		return nil
	}
	used, _ := p.Used()
	return append([]*segno.Process{p}, used...)
}

// processOf returns the process that an activity is written in.
func (p *player) processOf(a *dsl.Activity) *segno.Process {
	for _, process := range p.processes {
		if a.ID < len(process.Activities) && process.Activities[a.ID] == a {
			return process
		}
	}
	return p.process
}

func (f *family) isCalled(id string) bool {
	_, called := f.heads[id]
	return called
}

func (f *family) headOf(id string) string {
	if head, called := f.heads[id]; called {
		return head
	}
	return id
}

func (f *family) follow(process *segno.Process, e segno.Entry) {
	if call, ok := e.Activity.Kind.(*dsl.Call); ok && e.Kind == interp.EntrySpawned {
		if f.heads[e.Text] = f.headOf(e.Instance); call.Peer {
			f.heads[e.Text] = ""
		}
	}
	if !process.Microflow || f.isCalled(e.Instance) {
		return
	}
	in := f.microflow(e.Instance)
	if in == nil {
		in = &segno.Instance{Summary: segno.Summary{ID: e.Instance, Process: process.Name, Status: segno.Waiting, Started: e.Time}}
		f.microflows = append(f.microflows, in)
	}
	if e.Kind == interp.EntryEnded {
		in.Status, in.Ended, in.Output, in.Fault = segno.Status(e.Text), e.Time, e.Value, e.Fault
	}
}

func (f *family) microflow(id string) *segno.Instance {
	for _, in := range slices.Backward(f.microflows) {
		if in.ID == id {
			return in
		}
	}
	return nil
}

// uncalled lists the instances that no other has called, in starting order.
func (p *player) uncalled() ([]segno.Summary, error) {
	all, err := p.engine.List(p.ctx, segno.Filter{})
	all = slices.DeleteFunc(all, func(in segno.Summary) bool { return in.Parent != "" || p.isCalled(in.ID) })
	for _, in := range p.microflows {
		all = append(all, in.Summary)
	}
	slices.SortFunc(all, func(a, b segno.Summary) int { return compareIDs(a.ID, b.ID) })
	return all, err
}

func (p *player) instance(id string) (*segno.Instance, error) {
	if in := p.microflow(id); in != nil {
		return in, nil
	}
	return p.engine.Instance(p.ctx, id)
}

// compareIDs orders ids, which count up from 1.
func compareIDs(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
