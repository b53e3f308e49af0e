package interp

import "github.com/segno/segno/dsl"

// turn lets the isolated scopes of an instance run one at a time, in the order in which they were reached.
type turn struct {
	taken bool
	line  []*frame
}

// needsTurn is true of an isolated scope, and of a compensation handler that undoes some of the work of one.
func (f *frame) needsTurn(def *dsl.Scope) bool {
	if def.Role == dsl.CompensationScope {
		for undone := f.scope; undone != nil; undone = undone.Parent {
			if undone.Def.Isolated {
				return true
			}
		}
	}
	return def.Isolated
}

// awaitTurn reports whether an isolated scope may begin. If not, it is woken when it may.
func (s *Step) awaitTurn(f *frame, def *dsl.Scope) bool {
	for around := f; around != nil; around = around.parent {
		if around.locked {
			return true
		}
	}
	// Waiting for a link during its turn could keep the link's source from ever getting one.
	if f.ticket != 0 || !s.in.awaitLinks(f, def.Entries) {
		return false
	}
	if s.in.turn.taken {
		f.ticket = s.in.nextSerial()
		s.in.turn.line = append(s.in.turn.line, f)
		return false
	}
	s.in.turn.taken, f.locked = true, true
	return true
}

func (s *Step) endTurn(f *frame) {
	if !f.locked {
		return
	}
	t := &s.in.turn
	for t.taken = false; len(t.line) > 0 && !t.taken; t.line = t.line[1:] {
		if next := t.line[0]; !next.gone {
			t.taken, next.locked, next.ticket = true, true, 0
			s.in.touch(next)
			s.wake(next)
		}
	}
}
