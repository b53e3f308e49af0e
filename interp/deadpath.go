package interp

import (
	"slices"

	"github.com/segno/segno/dsl"
)

// eliminate sets false a link whose source will never complete. As WS-BPEL requires, that waits until the
// links on which the source depends are known, so that a dead path keeps what is after it in order.
func (s *Step) eliminate(r linkRef) {
	if _, blocked := r.blocker(); !blocked {
		s.putLink(r, linkSet|linkKnown)
	} else if !r.flow.stopping && !r.beingEliminated() {
		s.delegate(r.flow, eliminating, r.index)
	}
}

func (r linkRef) beingEliminated() bool {
	for f := r.flow.last; f != nil && f.job == eliminating; f = f.prev {
		if f.index == r.index {
			return true
		}
	}
	return false
}

func (s *Step) runElimination(f *frame) {
	if s.in.awaitBlocker(f) {
		s.putLink(linkRef{f.parent, f.index}, linkSet|linkKnown)
		s.leave(f)
	}
}

// awaitBlocker reports whether an elimination can go ahead. If not, it is woken when it may.
func (in *Instance) awaitBlocker(f *frame) bool {
	blocker, blocked := linkRef{f.parent, f.index}.blocker()
	if blocked {
		in.awaitLink(f, blocker)
	}
	return !blocked
}

// blocker returns an unknown link on which this link's source depends, if there is one.
func (r linkRef) blocker() (linkRef, bool) {
	link := r.flow.activity.Kind.(*dsl.Flow).Links[r.index]
	for todo, i := []*dsl.Link{link}, 0; i < len(todo); i++ {
		for _, before := range linksBefore(todo[i].Source, link.Flow) {
			flow := r.flow.relative(before.Flow)
			if flow == nil {
				// Its flow is on the dead path too, so look at what it in turn depends on.
				if !slices.Contains(todo, before) {
					todo = append(todo, before)
				}
			} else if ref := (linkRef{flow, before.Index}); !ref.has(linkKnown) {
				return ref, true
			}
		}
	}
	return linkRef{}, false
}

// linksBefore returns the links that must be known before an activity inside a flow can complete.
func linksBefore(activity, flow *dsl.Activity) []*dsl.Link {
	links := appendEntering(nil, activity, activity)
	for inner, outer := activity, activity.Parent; outer != flow; inner, outer = outer, outer.Parent {
		links = append(links, outer.Targets...)
		if sequence, ok := outer.Kind.(*dsl.Sequence); ok {
			for _, earlier := range sequence.Steps[:slices.Index(sequence.Steps, inner)] {
				links = appendEntering(links, earlier, earlier)
			}
		}
	}
	return links
}

// appendEntering appends the links that come from outside whole to part, or to anything in it.
func appendEntering(links []*dsl.Link, whole, part *dsl.Activity) []*dsl.Link {
	for _, link := range part.Targets {
		if link.Flow.ID < whole.ID {
			links = append(links, link)
		}
	}
	for _, child := range part.Children() {
		links = appendEntering(links, whole, child)
	}
	return links
}

// relative returns the frame of a flow that is around or inside this one, or nil if it is not running.
func (f *frame) relative(flow *dsl.Activity) *frame {
	if flow.ID <= f.activity.ID {
		return f.around(flow)
	}
	var found *frame
	f.walk(func(inner *frame) bool {
		if inner.activity == flow && inner.links != nil {
			found = inner
		}
		return found == nil
	})
	return found
}
