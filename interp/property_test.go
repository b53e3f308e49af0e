package interp_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
)

// TestProperties runs generated processes through random events. Each file says what it checks:
// property_twins_test.go the stored state, property_mail_test.go messages and keys, property_calls_test.go
// idempotency keys, property_links_test.go links, and property_marks_test.go handlers and compensation.
func TestProperties(t *testing.T) {
	t.Parallel()
	generate.Check(t, 1200, situations, func(c *generate.Case) { newWorld(c).play() })
}

var situations = []string{
	"ended as completed", "ended as faulted", "ended as exited", "ended as cancelled", "ended as terminated",
	"command suspend", "command resume", "command cancel", "command terminate", "command retry", "command skip", "command fail",
	"an event during a yield", "a late answer", "a message that was held", "a key that another instance holds", "a request answered by a fault",
	"a link followed", "skipped", "retrying", "mark caught", "mark undone", "mark stopped", "a call in flight undone", "an owed undo",
	"two undos in order", "two undos in order, of work done out of written order", "a key kept after doubt", "isolated scopes in turn",
}

// TestDamagedStates holds that Decode either refuses damaged bytes, or gives an instance that can be looked at.
func TestDamagedStates(t *testing.T) {
	t.Parallel()
	generate.CheckBusiness(t, 200, []string{"refused", "accepted"}, func(c *generate.Case) {
		w := newWorld(c)
		w.play()
		for range 30 {
			data := damage(c, w.twins.states[c.IntN(len(w.twins.states))])
			c.Notef("decode %x", data)
			in, err := interp.Decode(c.Compiled, data)
			if err != nil {
				c.Reach("refused")
				continue
			}
			c.Reach("accepted")
			look(in)
			in.Awaits(interp.Mail{Addressed: true})
			_, err = in.Encode(math.MaxInt)
			c.Must(err)
		}
	})
}

func damage(c *generate.Case, state []byte) []byte {
	data, at := slices.Clone(state), c.IntN(len(state))
	switch c.IntN(6) {
	case 0:
		return data[:at]
	case 1:
		return slices.Delete(data, at, at+c.IntN(len(data)-at))
	case 2:
		return slices.Insert(data, c.IntN(len(data)), state[at:]...)
	case 3:
		data[at] = byte(c.IntN(256))
	default:
		// A number that is only a little wrong is the likeliest to be believed.
		data[at] += byte(2 * (c.IntN(9) - 4))
	}
	return data
}

// world is everything around one instance, and plays the engine's part.
type world struct {
	*generate.Case
	twins  *twins
	now    time.Time
	order  int
	budget int
	// asked counts the questions of the last step.
	asked    int
	recalled bool

	mail    mail
	calls   calls
	marks   marks
	links   links
	sends   sends
	callees callees
	tasks   tasks
}

func newWorld(c *generate.Case) *world {
	w := &world{Case: c, now: generate.Start, budget: interp.StepBudget}
	if c.Chance(50) {
		w.budget = 1 + c.IntN(8)
	}
	c.Notef("a step yields after %d activities", w.budget)
	w.mail, w.calls, w.marks, w.links = newMail(c), newCalls(c), newMarks(c), newLinks(c)
	w.sends, w.callees = newSends(c), callees{Case: c, all: map[string]*callee{}}
	w.tasks = tasks{c, map[string]interp.Task{}, map[string]interp.Task{}}
	input, starter := w.mail.first()
	called := starter == nil && c.Chance(70)
	w.twins = newTwins(c, func() *interp.Instance {
		if called {
			caller := interp.Caller{ID: "0", Depth: 1, Reports: true, Child: true, Repeats: true}
			return interp.NewCalled(c.Compiled, w.now, interp.Start{ID: instanceID, Input: input, Caller: caller})
		}
		return interp.New(c.Compiled, instanceID, w.now, input, starter)
	})
	return w
}

func (w *world) instance() *interp.Instance { return w.twins.plain }

func (w *world) play() {
	commands := []int{0, 0, 3, 12}[w.IntN(4)]
	for left := w.IntN(60); left > 0 && !w.instance().Status().Ended(); left-- {
		w.anyEvent(commands)
	}
	if w.Chance(30) {
		w.command(interp.Cancel)
	}
	w.helpToTheEnd()
	// A child that says that it has nothing to undo is held to that.
	undone := w.instance().Status() == interp.Completed && w.instance().Caller().Child
	if w.instance().Undoable() {
		w.Reach("compensated by its caller")
		w.step(interp.RecallCompensate)
		w.helpToTheEnd()
		undone = false
	}
	// An instance that has ended takes no notice of anything.
	w.anyEvent(commands)

	status := w.instance().Status()
	w.Reach("ended as " + string(status))
	for what, count := range w.instance().Remains() {
		if count != 0 {
			w.Failf("the instance has ended, and still has %d %s", count, what)
		}
	}
	w.twins.finish()
	w.mail.finish()
	w.sends.finish()
	if undone {
		status = interp.Cancelled
	}
	w.marks.finish(status, w.calls.succeeded)
	if (status == interp.Faulted || status == interp.Cancelled) && !w.marks.forced {
		w.callees.finish()
	}
}

func (w *world) helpToTheEnd() {
	for left := 20_000; !w.instance().Status().Ended() || w.instance().Owes(); left-- {
		if left == 0 {
			w.Failf("the instance does not end, though it gets all that it waits for")
		}
		w.help()
	}
}

// anyEvent lets something happen, whether or not the instance has use for it.
func (w *world) anyEvent(commands int) {
	switch {
	case w.Chance(commands) && w.Chance(10):
		w.step(interp.Halt{Reason: "halted"})
	case w.Chance(commands):
		w.command(interp.Commands[w.IntN(len(interp.Commands))])
	case w.Chance(commands) && w.instance().Caller().Child && !w.instance().Status().Ended():
		w.recall()
	case w.Chance(25):
		w.help()
	case w.Chance(20) && w.serve():
	case w.Chance(40) && len(w.calls.open) > 0:
		w.step(w.calls.answer(w.instance(), w.calls.open[w.IntN(len(w.calls.open))]))
	case w.Chance(35) && len(w.Process.Operations) > 0:
		w.send(interp.Wait{Operation: w.Process.Operations[w.IntN(len(w.Process.Operations))], ByAddress: w.Chance(20)})
	case w.Chance(50):
		w.now = w.now.Add(w.Pause())
	default:
		w.step(interp.Tick{})
	}
}

// help gives the instance something that it needs to go on. No event handler gets a message, so that none hides a deadlock.
func (w *world) help() {
	in := w.instance()
	wake, wakes := in.Wake()
	calls := invokes(in.Calls())
	messages := slices.DeleteFunc(in.Waits(math.MaxInt), func(wait interp.Wait) bool { return wait.Operation == "" || isScope(wait.Activity) })
	switch {
	case in.Status().Ended() && !in.Owes():
	case w.Chance(30) && w.serve():
	case in.Check(interp.Resume) == nil:
		w.command(interp.Resume)
	case in.Status() == interp.Suspended:
		w.command([]interp.Command{interp.Retry, interp.Retry, interp.Skip, interp.Fail}[w.IntN(4)])
	case wakes && !wake.Time.After(w.now):
		w.step(interp.Tick{})
	case len(calls) > 0 && (len(messages) == 0 || w.Chance(50)):
		w.step(w.calls.answer(in, calls[w.IntN(len(calls))]))
	case len(messages) > 0:
		w.send(messages[w.IntN(len(messages))])
	case w.serve():
	case wakes:
		w.now = wake.Time
	default:
		w.Failf("deadlock: the instance is %s, for nothing that could let it go on", in.Status())
	}
}

func (w *world) send(wait interp.Wait) {
	if event, reaches := w.mail.send(w.instance(), wait, w.now); reaches {
		w.step(event)
	}
}

func (w *world) command(c interp.Command) {
	// What an operator runs again begins at a time of its own, and so is told from its earlier run.
	w.now = w.now.Add(time.Millisecond)
	if w.instance().Check(c) == nil {
		w.Reach("command " + string(c))
		w.marks.commanded(c, w.instance().Check(interp.Cancel) != nil)
	}
	repair := interp.Repair{Command: c}
	if c == interp.Retry && w.Chance(30) {
		// It only rises, as events are numbered by it.
		n, _ := expr.Int(w.instance().Variables()["n"])
		repair.Variables = map[string]expr.Value{"n": n + 1}
	}
	w.step(repair)
}

func (w *world) step(event interp.Event) {
	in := w.instance()
	if _, isTick := event.(interp.Tick); !isTick && in.Status() == interp.Running {
		if w.Reach("an event during a yield"); in.Remains()["transactions"] > 0 {
			w.Reach("an event inside an atomic scope")
		}
	}
	w.Notef("%v %T %+v", w.now.Sub(generate.Start), event, event)
	// Other instances take orders too.
	w.order = max(w.order, in.Order()) + w.IntN(2)
	effects := w.twins.step(func(in *interp.Instance) outcome {
		s := in.HandleWithin(w.budget, interp.Moment{Time: w.now, Order: w.order}, event)
		questions := w.answerQuestions(s)
		return outcome{s.Effects, questions, look(in)}
	})
	w.mail.observe(in, effects)
	w.calls.observe(in, effects)
	w.marks.observe(effects.History)
	w.links.observe(effects.History)
	w.sends.observe(in, effects, w.now)
	w.callees.allotted += w.asked
	w.callees.observe(in, effects)
	w.tasks.observe(in, effects, w.now, w.calls.succeeded)
	checkReports(w.Case, in, effects)
	if w.recalled && in.Status() == interp.Completed {
		w.Failf("the instance completed, though its caller had cancelled it")
	}
	if in.Check(interp.Retry) == nil && in.Check(interp.Cancel) == nil {
		w.Reach("suspended by onFault")
	}
	if in.Remains()["frames that linger"] > 0 {
		w.Reach("losers that run on")
	}
}
