package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/segnotest"
)

// maxSteps bounds the steps of one turn. Each starts up to a thousand activities.
const maxSteps = 2500

// cutShort is a reason why a search cannot go on.
type cutShort string

func (c cutShort) Error() string { return string(c) }

// turn is a move and all that follows from it while the clock stands still. It plays the engine's part, and makes the next world.
type turn struct {
	*world
	model  *model
	before *world
	move   move
	at     micros
	now    time.Time

	// awake has the instances that the turn has looked into, and queue what is yet to be handed to them.
	awake     []*awake
	queue     []handing
	leftovers []int64
	steps     int
	err       error

	// started has the calls that began, in order.
	started []pending
	endings []ending
	// broken is the first thing that went wrong.
	broken *breach
	// fate is that of the move's message, and target the instance that its act went to.
	fate    string
	target  int
	history []entry
}

// awake is an instance with its step machine.
type awake struct {
	*instance
	machine *interp.Instance
	watch   segnotest.FaultWatch
	// now is ahead of the turn's by a hair while it is suspended, so that it keeps what comes in the order of coming.
	now time.Time
}

type handing struct {
	to    int
	event interp.Event
}

func (m *model) newTurn(w *world, mv move, at micros) *turn {
	t := &turn{world: w.clone(), model: m, before: w, move: mv, at: at, now: at.after(m.Start)}
	t.events++
	return t
}

// play returns nil if the move is an act that would be refused.
func (m *model) play(w *world, mv move, at micros) (*turn, error) {
	t := m.newTurn(w, mv, at)
	if mv.act >= 0 {
		if !t.act() {
			return nil, t.err
		}
	} else {
		t.pending = slices.Delete(t.pending, mv.pending, mv.pending+1)
		switch p := t.came(); {
		case p.message != nil:
			t.expire(p.message.id)
		case p.call != nil:
			t.answer(p)
		default:
			t.ring(p)
		}
	}
	if err := t.finish(); err != nil {
		return nil, err
	}
	return t, nil
}

// came returns what came in the turn, or nil if the test acted.
func (t *turn) came() *pending {
	if t.move.act >= 0 || t.move.pending < 0 {
		return nil
	}
	return &t.before.pending[t.move.pending]
}

func (t *turn) ring(timer *pending) {
	a := t.wake(timer.instance)
	if timer.order == a.answers {
		t.overrun(a)
		return
	}
	a.keep()
	a.machine.Unshelve(timer.order, a.now)
	t.step(a, interp.Tick{})
	for i, p := range t.pending {
		if timer.instant() && p.call != nil && p.order < timer.order {
			t.change(i).late = true
		}
		if p.call != nil && p.order <= t.before.order && feeds(*timer, p) {
			t.change(i).lapped = true
		}
		if p.call == nil && p.slot == 0 && p.instance == timer.instance && p.activity == timer.activity {
			t.pending[i].again = true
		}
	}
}

func (a *awake) keep() {
	if a.status == interp.Suspended {
		a.kept++
		a.now = a.now.Add(1)
	}
}

// wake returns an instance to be stepped, or nil if there is none that has the id.
func (t *turn) wake(id int) *awake {
	for _, a := range t.awake {
		if a.id == id {
			return a
		}
	}
	i, found := t.indexOf(id)
	if !found {
		return nil
	}
	t.instances[i] = new(*t.instances[i])
	machine, err := interp.Decode(t.instances[i].process, t.instances[i].state)
	if err != nil {
		panic(fmt.Errorf("explore: a state that was just encoded: %w", err))
	}
	return t.rouse(t.instances[i], machine)
}

func (t *turn) rouse(in *instance, machine *interp.Instance) *awake {
	machine.Addresses = t.model.addresses[in.process]
	a := &awake{instance: in, machine: machine, now: t.now.Add(time.Duration(in.kept)), watch: segnotest.FaultWatch{Awaited: in.awaited}}
	machine.SetNow(a.now)
	t.awake = append(t.awake, a)
	return a
}

func (t *turn) add(in *instance, machine *interp.Instance) *awake {
	i, _ := t.indexOf(in.id)
	in.status, t.instances = interp.Running, slices.Insert(t.instances, i, in)
	return t.rouse(in, machine)
}

// create starts an instance that nobody has called.
func (t *turn) create(p *dsl.Process, input expr.Value, starter *interp.Message) {
	t.lastID++
	in := &instance{id: t.lastID, process: p, head: t.lastID}
	t.step(t.add(in, interp.New(p, strconv.Itoa(in.id), t.now, input, starter)), interp.Tick{})
}

func number(id string) int {
	n, _ := strconv.Atoi(id)
	return n
}

// step has an instance handle an event, and does what it asks for.
func (t *turn) step(a *awake, event interp.Event) {
	if t.steps++; t.steps > maxSteps {
		t.err = cutShort("the process seems to loop for ever without waiting")
	}
	if t.err = cmp.Or(t.err, t.model.ctx.Err()); t.err != nil {
		return
	}
	s := a.machine.Handle(interp.Moment{Time: a.now, Order: t.order}, event)
	for s.Question != nil {
		t.reply(a, s)
	}
	for _, timer := range a.machine.Shelve(t.order) {
		t.setTimer(a, timer.Due.Order, timer.Activity, microsBetween(a.now, timer.Due.Time))
	}
	ended := !a.status.Ended() && a.machine.Status().Ended()
	a.status, t.order = a.machine.Status(), max(t.order, a.machine.Order())
	t.observe(a, s.History)
	t.sortMail(a, &s.Effects)
	for _, start := range s.Starts {
		t.spawn(a, start, s)
	}
	for _, signal := range s.Signals {
		t.queue = append(t.queue, handing{number(signal.To), signal.Event})
	}
	t.dial(a, s)
	if ended && a.answers != 0 {
		t.answerCaller(a)
	}
	if a.status == interp.Running {
		// A loop that never waits must not fill the memory before it is found out.
		t.encode(a)
	}
}

func (t *turn) setTimer(a *awake, order int, activity *dsl.Activity, after micros) {
	t.pending = append(t.pending, pending{instance: a.id, order: order, activity: activity, event: t.events, after: after})
}

func (t *turn) reply(a *awake, s *interp.Step) {
	switch q := s.Question; {
	case q.Keys != nil:
		s.Taken(t.taken(a, q.Keys))
	case q.Decision != "":
		s.Decide(t.model.table(q.Decision))
	case q.Process == "":
		s.Offer(t.offers(a, s))
	default:
		if p := t.model.process(q.Process); p != nil && !p.StartsByMessage {
			t.lastID++
			s.Allot(interp.Callee{ID: strconv.Itoa(t.lastID), Microflow: p.Microflow})
		} else {
			s.Allot(interp.Callee{Refusal: "the process " + q.Process + " cannot be called"})
		}
	}
}
