package interp

import (
	"cmp"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// linkState is the status of a link in one run of its flow. The bits are stored.
type linkState uint8

const (
	// linkSet: its source has completed, or is dead. linkTrue is then its value.
	linkSet linkState = 1 << iota
	linkTrue
	// linkKnown: its target may see it.
	linkKnown
)

// linkRef is a link in one run of its flow.
type linkRef struct {
	flow  *frame
	index int
}

// ref finds a link from a frame inside its flow.
func (f *frame) ref(link *dsl.Link) linkRef { return linkRef{f.around(link.Flow), link.Index} }

// around returns the frame, this one or one above it, that runs an activity.
func (f *frame) around(activity *dsl.Activity) *frame {
	for f.activity != activity || f.job != doing {
		f = f.parent
	}
	return f
}

func (r linkRef) has(bit linkState) bool { return r.flow.links[r.index]&bit != 0 }

func (s *Step) putLink(r linkRef, state linkState) {
	r.flow.links[r.index] = state
	s.in.touch(r.flow)
	if state&linkKnown != 0 {
		s.wakeWaitingOn(r)
	}
}

// awaitLinks reports whether all the links are known. If not, the frame is woken when the first unknown one is.
func (in *Instance) awaitLinks(f *frame, links []*dsl.Link) bool {
	for _, link := range links {
		if r := f.ref(link); !r.has(linkKnown) {
			in.awaitLink(f, r)
			return false
		}
	}
	return true
}

func (in *Instance) awaitLink(f *frame, r linkRef) {
	if in.linked == nil {
		in.linked = map[linkRef][]*frame{}
	}
	f.awaited = r
	in.linked[r] = append(in.linked[r], f)
}

func (s *Step) wakeWaitingOn(r linkRef) {
	waiting := s.in.linked[r]
	delete(s.in.linked, r)
	slices.SortFunc(waiting, byID)
	for _, f := range waiting {
		if !f.gone && f.awaited == r {
			f.awaited = linkRef{}
			s.in.touch(f)
			s.wake(f)
		}
	}
}

func (s *Step) wakeAllWaitingOn(flow *frame) {
	for index := range flow.links {
		s.wakeWaitingOn(linkRef{flow, index})
	}
}

func byID(a, b *frame) int { return cmp.Compare(a.id, b.id) }

// join reports whether the activity may start. If not, it waits for its links, has been skipped, or fails.
func (s *Step) join(f *frame) (bool, error) {
	targets := f.activity.Targets
	if len(targets) == 0 {
		return true, nil
	}
	if !s.in.awaitLinks(f, targets) {
		return false, nil
	}
	joined, err := s.joinCondition(f)
	switch {
	case joined || err != nil:
		return err == nil, err
	case f.activity.SuppressJoinFailure:
		s.skip(f)
		return false, nil
	}
	return false, expr.Faultf(expr.JoinFailure, "the join of %s is false", f.activity.Label)
}

func (s *Step) joinCondition(f *frame) (bool, error) {
	named := map[string]expr.Value{}
	anyTrue := false
	for _, link := range f.activity.Targets {
		value := f.ref(link).has(linkTrue)
		switch {
		case !link.After:
			named[link.Name] = value
			anyTrue = anyTrue || value
		case !value:
			return false, nil
		}
	}
	if f.activity.JoinCondition == nil {
		return anyTrue || len(named) == 0, nil
	}
	return f.activity.JoinCondition.Test(&expr.Variables{Values: named, Time: s.envOf(f.scope).Now()})
}

// setSources gives the links out of a completed activity their values: all of them or, after a fault, none.
func (s *Step) setSources(f *frame) error {
	sources := f.activity.Sources
	if len(sources) == 0 {
		return nil
	}
	states := make([]linkState, len(sources))
	for i, link := range sources {
		states[i] = linkSet | linkTrue
		if link.Condition == nil {
			continue
		}
		holds, err := link.Condition.Test(s.envOf(f.scope))
		if err != nil {
			return err
		}
		if !holds {
			states[i] = linkSet
		}
	}
	for i, link := range sources {
		s.putLink(f.ref(link), states[i])
	}
	return nil
}

// closeLinks settles the links out of an activity that is over or will never run, a child of the frame.
// What is stopped by a fault leaves its links to the scope that handles the fault, so no target runs meanwhile.
func (s *Step) closeLinks(parent *frame, activity *dsl.Activity) {
	s.settleLinks(parent, activity, activity.Exits)
}

func (s *Step) settleLinks(parent *frame, activity *dsl.Activity, links []*dsl.Link) {
	for _, link := range links {
		// Both are around the link's source, so the one with the lower ID is the outer.
		if link.HeldBy != nil && link.HeldBy.ID < activity.ID {
			continue
		}
		switch r := parent.ref(link); {
		case r.has(linkKnown):
		case r.has(linkSet):
			s.putLink(r, r.flow.links[r.index]|linkKnown)
		default:
			s.eliminate(r)
		}
	}
}

// resetLinks forgets what a failed attempt of a scope did to the links whose sources are in it.
func (s *Step) resetLinks(f *frame) {
	for _, link := range f.activity.Exits {
		r := f.ref(link)
		if elimination := r.elimination(); elimination != nil {
			s.remove(elimination)
		}
		s.putLink(r, 0)
	}
}

// revokeLinks makes false, as WS-BPEL requires, the links that an isolated or atomic scope has held back and will not now succeed with.
func (s *Step) revokeLinks(f *frame) {
	for _, link := range f.activity.Exits {
		if r := f.ref(link); r.has(linkSet) && !r.has(linkKnown) {
			s.putLink(r, linkSet)
		}
	}
}
