package interp

import "github.com/segno/segno/dsl"

// The losers of a flow with join: any stay where they are in the tree, as they may need the links of any flow around
// them. So each frame from that flow up to the nearest scope completes in its turn, and lingers until they have ended.

// runFlow keeps in round whether a branch has won.
func (s *Step) runFlow(f *frame, flow *dsl.Flow) error {
	if f.phase == begun {
		f.phase = running
		if len(flow.Links) > 0 {
			f.links = make([]linkState, len(flow.Links))
		}
		for _, branch := range flow.Branches {
			s.spawn(f, branch)
		}
	}
	switch {
	case !f.hasWinner():
		return s.completeOnceIdle(f)
	case flow.Join == dsl.JoinRace && !s.stopLosers(f, flow):
		return nil
	}
	return s.complete(f)
}

func (f *frame) hasWinner() bool {
	_, isFlow := f.activity.Kind.(*dsl.Flow)
	return isFlow && f.round > 0
}

// win tells a flow that does not wait for all its branches that this one has completed.
func (s *Step) win(branch *frame) {
	f := branch.parent
	if flow, ok := f.activity.Kind.(*dsl.Flow); ok && flow.Join != dsl.JoinAll {
		f.round = 1
		s.in.touch(f)
	}
}

// stopLosers reports whether the losers of a race have stopped, and what that left to undo is undone.
func (s *Step) stopLosers(f *frame, flow *dsl.Flow) bool {
	if f.phase == running {
		f.phase = draining
		s.stopBusy(f)
	}
	lingers := map[*dsl.Activity]bool{}
	for child := f.first; child != nil; child = child.next {
		if child.phase == lingering {
			lingers[child.activity] = true
		} else if child.job != eliminating {
			return false
		}
	}
	if s.undoStopped(f) {
		return false
	}
	if len(lingers) == 0 {
		s.dropEliminations(f)
		return true
	}
	// What runs on inside the winner may wait for the losers' links.
	for _, branch := range flow.Branches {
		if !lingers[branch] {
			s.closeLinks(f, branch)
		}
	}
	return true
}

// busy reports whether the frame has children that it must wait for.
func (f *frame) busy() bool { return f.children > f.lingering }

// stopBusy stops those children.
func (s *Step) stopBusy(f *frame) {
	for child := f.first; child != nil; {
		next := child.next
		if child.phase != lingering {
			s.stop(child)
		}
		child = next
	}
}

// depart lets the process go on after an activity that is over.
func (s *Step) depart(f *frame) {
	if f.first == nil {
		s.closeLinks(f.parent, f.activity)
		s.leave(f)
		return
	}
	f.phase = lingering
	f.parent.lingering++
	s.settleLinks(f.parent, f.activity, f.activity.Sources)
	s.schedule(f.parent)
}
