package interp_test

import (
	"maps"
	"slices"
	"strings"

	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
)

// marks reads what a process logs. It checks that no handler runs twice, that only what completed is
// compensated, in reverse order of completion, that no undo is dropped, and that isolated scopes take turns.
type marks struct {
	*generate.Case
	// clock counts history entries.
	clock int
	// seen has when each mark was logged, and retried when an operator last ran something again.
	seen    map[generate.Mark]int
	retried int
	// ended has when each run's body, or else the last of its event handlers, ended.
	ended map[generate.Run]int
	// answered has when each invoke that completed took its answer, by the token.
	answered map[int]int
	undone   []generate.Mark
	// forced is true once an operator has let an undo be dropped.
	forced bool
	// rerun has the runs that an operator has had again, whose marks cannot be told apart.
	rerun map[generate.Run]bool

	turn     generate.Run
	hadTurns map[generate.Run]bool
}

func newMarks(c *generate.Case) marks {
	return marks{
		Case: c, seen: map[generate.Mark]int{}, ended: map[generate.Run]int{}, answered: map[int]int{},
		rerun: map[generate.Run]bool{}, hadTurns: map[generate.Run]bool{},
	}
}

func (m *marks) site(r generate.Run) *generate.Site { return m.Process.Sites[r.Site()] }

func (m *marks) has(kind generate.MarkKind, r generate.Run) bool {
	return m.seen[generate.Mark{Kind: kind, Run: r}] > 0
}

func (m *marks) commanded(c interp.Command, atFailedUndo bool) {
	m.forced = m.forced || c == interp.Fail && atFailedUndo
	if c == interp.Retry {
		m.retried = m.clock
	}
}

func (m *marks) observe(history []interp.Entry) {
	for i, e := range history {
		m.clock++
		switch e.Kind {
		case interp.EntryLogged:
			m.mark(generate.ReadMark(e.Value))
		case interp.EntryAnswered, interp.EntryReturned:
			if next := history[min(i+1, len(history)-1)]; next.Kind == interp.EntryCompleted && next.Activity == e.Activity {
				m.answered[generate.Token(e.Value)] = m.clock
			}
		case interp.EntrySkipped, interp.EntryRetrying:
			m.Reach(e.Kind.String())
		}
	}
}

func (m *marks) mark(mark generate.Mark) {
	r := mark.Run
	m.checkTurn(mark)
	if mark.Kind == generate.Passed {
		return
	}
	m.Reach("mark " + string(mark.Kind))
	if earlier := m.seen[mark]; earlier > m.retried {
		m.Failf("%+v happens twice", mark)
	} else if earlier > 0 {
		// The handler itself, or an iteration in it, is what failed and was retried.
		m.rerun[r] = true
		return
	}
	m.seen[mark] = m.clock
	switch mark.Kind {
	case generate.Ended:
		if m.ended[r] = m.clock; m.site(r).Event {
			m.ended[r.Parent()] = m.clock
		}
	case generate.Undone:
		m.undone = append(m.undone, mark)
		if mark.Answer != 0 {
			m.ended[r] = m.answered[mark.Answer]
		} else if !m.has(generate.Ended, r) {
			m.Failf("%s is compensated, but never completed", r)
		}
	}
	handlers := 0
	for _, kind := range []generate.MarkKind{generate.Caught, generate.Stopped, generate.Undone} {
		if m.has(kind, r) {
			handlers++
		}
	}
	if handlers > 1 {
		m.Failf("%s runs two of its fault, termination and compensation handlers", r)
	}
}

// checkTurn holds that once another isolated scope has logged something, the one before logs no more.
func (m *marks) checkTurn(mark generate.Mark) {
	r := mark.Run
	// A scope that is compensated has had its turn.
	if mark.Kind == generate.Undone || strings.Contains(string(r), "/"+string(generate.Undone)) {
		return
	}
	for r != "" && !m.site(r).Isolated {
		r = r.Parent()
	}
	if r == "" || r == m.turn {
		return
	}
	if m.hadTurns[r] {
		m.Failf("the isolated scope %s ran in the middle of %s", m.turn, r)
	}
	if m.turn, m.hadTurns[r] = r, true; len(m.hadTurns) > 1 {
		m.Reach("isolated scopes in turn")
	}
}

// completion returns when a run completed without a fault, or 0 if it is not known to have.
func (m *marks) completion(r generate.Run) int {
	for around := r; around != ""; around = around.Parent() {
		if m.rerun[around] {
			return 0
		}
	}
	if m.has(generate.Caught, r) || m.site(r).Lingers || m.site(r).Unsure && !m.has(generate.Undone, r) {
		return 0
	}
	return m.ended[r]
}

func (m *marks) finish(status interp.Status, succeeded map[int]*generate.Site) {
	undos := map[int]bool{}
	for i, mark := range m.undone {
		if undos[mark.Answer] = true; mark.Answer != 0 && succeeded[mark.Answer] == nil {
			m.Failf("%s is compensated, but never succeeded", mark.Run)
		}
		if mark.Answer != 0 && m.answered[mark.Answer] == 0 {
			m.Reach("a call in flight undone")
		}
		for _, later := range m.undone[i+1:] {
			// An operator's retry may do work again that has been undone.
			if undone := m.seen[mark]; m.retried < undone || m.completion(later.Run) < undone {
				m.checkOrder(mark.Run, later.Run)
			}
		}
		m.checkCause(status, mark.Run)
	}
	if status != interp.Faulted && status != interp.Cancelled || m.forced {
		return
	}
	for _, token := range slices.Sorted(maps.Keys(succeeded)) {
		if site := succeeded[token]; site.Compensable && site.Owed() {
			if m.Reach("an owed undo"); !undos[token] {
				m.Failf("the call of %s that was answered with %d was never undone", site.Name, token)
			}
		}
	}
}

// checkOrder takes two runs in the order in which they were compensated. If both were compensated as part
// of one scope, the first must be in the part of that scope that completed later.
func (m *marks) checkOrder(first, second generate.Run) {
	for {
		if m.completion(first) == 0 || m.completion(second) == 0 {
			return
		}
		if first.Parent() == second.Parent() {
			break
		}
		if len(first) > len(second) {
			first = first.Parent()
		} else {
			second = second.Parent()
		}
	}
	if first == second || !m.site(first.Parent()).InOrder() {
		return
	}
	if m.Reach("two undos in order"); m.completion(first) < m.completion(second) {
		m.Failf("%s completed before %s, and was compensated before it too", first, second)
	}
	if m.site(first).Number < m.site(second).Number {
		m.Reach("two undos in order, of work done out of written order")
	}
}

// checkCause holds that work stands unless something around it failed or was stopped.
func (m *marks) checkCause(status interp.Status, undone generate.Run) {
	r := undone
	for r.Parent() != "" && m.completion(r) != 0 {
		r = r.Parent()
	}
	if r.Parent() == "" && status == interp.Completed && !m.has(generate.Caught, r) {
		m.Failf("%s was compensated, though everything around it completed", undone)
	}
}
