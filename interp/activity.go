package interp

import (
	"fmt"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// runFrame lets a frame do what it can now. It does for every activity what they have in common: the
// join before, the links after, stopping, and raising the fault that the activity returns.
func (s *Step) runFrame(f *frame) {
	if f.gone {
		return
	}
	s.in.touch(f)
	s.running, s.transformed = f, 0
	var err error
	switch f.job {
	case doing:
		err = s.runActivity(f)
	case listening:
		err = s.runListener(f)
	case timing:
		s.runEventAlarm(f)
	case undoing:
		s.runUndo(f)
	case eliminating:
		s.runElimination(f)
	case recalling:
		s.runRecall(f)
	}
	if err != nil && interrupted(err) {
		s.schedule(f)
		return
	}
	if s.endPause(); err != nil {
		s.raise(f, raisedFrom(err))
	}
}

func (s *Step) runActivity(f *frame) error {
	if f.phase == pending {
		s.budget--
		if joined, err := s.join(f); !joined {
			return err
		}
		f.phase = begun
		s.recordActivity(f, EntryStarted)
	}
	switch {
	case f.stopping && f.scopeDef() == nil && f.call == nil:
		if s.dropEliminations(f); f.first == nil {
			s.leaveStopped(f)
		}
		return nil
	case f.phase == lingering:
		if f.first == nil {
			s.depart(f)
		}
		return nil
	case f.repaired && f.phase == begun && f.cells.values[untakenCell] != nil:
		return s.takeAnswerAgain(f, f.cells.values[untakenCell].([]any)[0])
	case f.phase == finishing:
		if f.busy() && !f.hasWinner() || f.loop != nil && s.undoStopped(f) {
			return nil
		}
		return s.complete(f)
	}
	return s.runKind(f)
}

func (s *Step) runKind(f *frame) error {
	switch kind := f.activity.Kind.(type) {
	case *dsl.Sequence:
		return s.runSequence(f, kind)
	case *dsl.Scope:
		return s.runScope(f, kind)
	case *dsl.Invoke:
		return s.runInvoke(f, kind)
	case *dsl.Assign:
		return s.runAssign(f, kind)
	case *dsl.Validate:
		return s.runValidate(f, kind)
	case *dsl.Receive:
		return s.runReceive(f)
	case *dsl.Reply:
		return s.runReply(f, kind)
	case *dsl.Flow:
		return s.runFlow(f, kind)
	case *dsl.Switch:
		return s.runSwitch(f, kind)
	case *dsl.While:
		return s.runWhile(f, kind)
	case *dsl.RepeatUntil:
		return s.runRepeatUntil(f, kind)
	case *dsl.ForEach:
		return s.runForEach(f, kind)
	case *dsl.Pick:
		return s.runPick(f, kind)
	case *dsl.Wait:
		return s.runWait(f, kind)
	case *dsl.Compensate:
		return s.runCompensate(f)
	case *dsl.Throw:
		return s.runThrow(f, kind)
	case *dsl.Rethrow:
		return s.runRethrow(f)
	case *dsl.Log:
		return s.runLog(f, kind)
	case *dsl.Send:
		return s.runSend(f, kind)
	case *dsl.Call:
		return s.runCall(f, kind)
	case *dsl.Task:
		return s.runTask(f, kind)
	case *dsl.Decide:
		return s.runDecide(f, kind)
	case *dsl.Milestone:
		return s.runMilestone(f, kind)
	case *dsl.Exit:
		s.end(Exited, nil)
		return nil
	case *dsl.Empty:
		return s.complete(f)
	}
	panic(fmt.Sprintf("interp: no behaviour for %T", f.activity.Kind))
}

// complete ends an activity whose work is done.
func (s *Step) complete(f *frame) error {
	f.phase = finishing
	if err := s.setSources(f); err != nil {
		return err
	}
	s.recordActivity(f, EntryCompleted)
	s.win(f)
	s.depart(f)
	return nil
}

// skip ends an activity without running it, as a dead path.
func (s *Step) skip(f *frame) {
	s.recordActivity(f, EntrySkipped)
	s.depart(f)
}

func (s *Step) runLog(f *frame, log *dsl.Log) error {
	value, err := log.Value.Eval(s.envOf(f.scope))
	if err != nil {
		return err
	}
	s.spend(value)
	s.record(f.activity, Entry{Kind: EntryLogged, Value: value})
	return s.complete(f)
}

func (s *Step) runMilestone(f *frame, milestone *dsl.Milestone) error {
	value, err := milestone.With.Eval(s.envOf(f.scope))
	if err != nil {
		return err
	}
	s.spend(value)
	s.perform(deed{activity: f.activity, value: value})
	return s.complete(f)
}

// spend counts a large value that is stored with the step as many activities.
func (s *Step) spend(value expr.Value) {
	const bytesPerActivity = 1024
	size, _ := expr.Size(value, stepBudget*bytesPerActivity)
	s.budget -= size / bytesPerActivity
}
