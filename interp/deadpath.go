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
	} else if r.elimination() == nil {
		s.delegate(r.flow, eliminating, r.index)
	}
}

// elimination returns the frame that waits to set the link false, or nil. Such frames come after the flow's branches.
func (r linkRef) elimination() *frame {
	for f := r.flow.last; f != nil && f.job == eliminating; f = f.prev {
		if f.index == r.index {
			return f
		}
	}
	return nil
}

func (s *Step) runElimination(f *frame) {
	r := linkRef{f.parent, f.index}
	if blocker, blocked := r.blocker(); blocked {
		s.in.awaitLink(f, blocker)
		return
	}
	s.putLink(r, linkSet|linkKnown)
	s.leave(f)
}

// dropEliminations ends those of a stopped flow that has no branch left. Until then, a handler in one may need them.
func (s *Step) dropEliminations(f *frame) {
	for f.first != nil && f.first.job == eliminating {
		s.remove(f.first)
	}
}

// blocker returns an unknown link on which this link's source depends, if there is one.
func (r linkRef) blocker() (linkRef, bool) {
	link := r.flow.activity.Kind.(*dsl.Flow).Links[r.index]
	for todo, i := []*dsl.Link{link}, 0; i < len(todo); i++ {
		for _, before := range linksBefore(todo[i]) {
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

// linksBefore returns the links that must be known before a link's source can complete. It leaves out what
// comes before an activity that has the target inside too, as that is not for this link to keep in order.
func linksBefore(link *dsl.Link) []*dsl.Link {
	source := link.Source
	links := appendEntering(nil, source, source)
	for inner, outer := source, source.Parent; !encloses(outer, link.Target); inner, outer = outer, outer.Parent {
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
