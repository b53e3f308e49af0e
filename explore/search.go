package explore

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"slices"
	"time"
)

// node is a state by the way to it. Its world is played again if its story is to be told.
type node struct {
	parent *node
	move   move
	// depth counts the moves to it. It is covered if a state that takes no more of them can do all that it can.
	depth   int32
	covered bool
}

// reached is a state that has yet to be followed.
type reached struct {
	*node
	*world
}

// visit is a world that has been seen, as far as it differs from those with the same likeness.
type visit struct {
	faults int
	zone   zone
	node   *node
}

// recentVisits bounds the visits that a world is compared with, so that a long count-down takes linear time.
const recentVisits = 64

// search goes through the worlds of a model, breadth first.
type search struct {
	*model
	Options
	result *Result
	// seen has the likeness of each world with its zone and faults, and visits the latest that are not covered by another.
	seen   map[digest]struct{}
	visits map[digest][]visit
	looked time.Time
	// longest, unless it is zero, bounds the moves of a run.
	longest int32
	// judge is given each turn. It returns true if that ends a bad run, which is not followed further.
	judge func(*turn) bool
}

// isNew reports whether a world can do something that none before it could, and notes it.
func (s *search) isNew(r reached) bool {
	likeness, this := r.likeness(), visit{r.faults, r.zone, r.node}
	covers := func(a, b visit) bool { return a.faults <= b.faults && a.zone.includes(b.zone) }
	visits := s.visits[likeness]
	if slices.ContainsFunc(visits, func(earlier visit) bool { return covers(earlier, this) }) {
		return false
	}
	if len(s.seen) > 0 {
		if _, seen := s.seen[this.digest(likeness)]; seen {
			return false
		}
	}
	visits = slices.DeleteFunc(visits, func(earlier visit) bool {
		covered := covers(this, earlier)
		if covered && earlier.node.depth == r.depth {
			earlier.node.covered = true
			s.result.States--
		}
		return covered
	})
	if len(visits) == recentVisits {
		s.seen[visits[0].digest(likeness)] = struct{}{}
		visits = visits[1:]
	}
	s.visits[likeness] = append(visits, this)
	return true
}

func (v visit) digest(likeness digest) digest {
	var k key
	k.digest(likeness)
	k.numbers(v.faults)
	for _, b := range v.zone.bounds {
		k.numbers(int(b))
	}
	return digestOf(k)
}

// run searches until it has a bad run that confirm accepts. Of those that are equally short, it offers first the one with the fewest faults.
func (s *search) run(confirm func(*node) (bool, error)) error {
	var level, bad []reached
	arrive := func(t *turn, parent *node) {
		r := reached{&node{parent: parent, move: t.move}, t.world}
		if parent != nil {
			r.depth = parent.depth + 1
		}
		if s.judge(t) {
			bad = append(bad, r)
		} else if (s.longest == 0 || r.depth < s.longest) && s.isNew(r) {
			s.result.States++
			level = append(level, r)
		}
	}
	first, stop := s.begin()
	if stop != nil {
		return stop
	}
	for arrive(first, nil); len(level)+len(bad) > 0; {
		slices.SortStableFunc(bad, func(a, b reached) int { return a.faults - b.faults })
		for _, r := range bad {
			if confirmed, err := confirm(r.node); confirmed || err != nil {
				return err
			}
		}
		if stop != nil {
			break
		}
		from := level
		level, bad = nil, nil
		for i := 0; i < len(from) && stop == nil; i++ {
			if !from[i].covered {
				stop = s.expand(from[i], arrive)
			}
			from[i] = reached{}
		}
	}
	return stop
}

func (s *search) expand(r reached, arrive func(*turn, *node)) error {
	if err := s.withinBounds(); err != nil {
		return err
	}
	stuck := true
	for _, mv := range s.moves(r.world) {
		turns, err := s.follow(r.world, mv)
		if err != nil {
			return err
		}
		for _, t := range turns {
			stuck = false
			arrive(t, r.node)
		}
	}
	if stuck {
		s.result.countStandstill(r.world)
	}
	return nil
}

func (s *search) withinBounds() error {
	if s.result.States > s.MaxStates {
		return cutShort(fmt.Sprintf("it passed the limit of %d states", s.MaxStates))
	}
	const lookEvery = 100 * time.Millisecond
	if time.Since(s.looked) < lookEvery {
		return nil
	}
	s.looked = time.Now()
	if s.Progress != nil {
		s.Progress(s.result.States)
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	if metrics.Read(live); live[0].Value.Uint64() <= uint64(s.MaxMemory) {
		return nil
	}
	// That was measured at the last collection, which may have been during another search.
	runtime.GC()
	if metrics.Read(live); live[0].Value.Uint64() > uint64(s.MaxMemory) {
		return cutShort(fmt.Sprintf("it passed the limit of %d MiB of memory", s.MaxMemory>>20))
	}
	return nil
}

// retrace plays the run that leads to a node again, with its history.
func (m *model) retrace(n *node) ([]*turn, error) {
	var moves []move
	for ; n.parent != nil; n = n.parent {
		moves = append(moves, n.move)
	}
	m.telling = true
	defer func() { m.telling = false }()
	first, err := m.begin()
	run := []*turn{first}
	for i := len(moves) - 1; i >= 0 && err == nil; i-- {
		var turns []*turn
		turns, err = m.follow(run[len(run)-1].world, moves[i])
		run = append(run, turns...)
	}
	return run, err
}
