package dsl

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// Activity is what all kinds of activity have in common. Optional parts, here and in the kinds, are nil or empty.
type Activity struct {
	// ID numbers the activities in preorder. Stored instances refer to it, so a file must always get the same numbers.
	ID     int
	Pos    source.Pos
	Parent *Activity
	Kind   Kind
	// Name is the activity's name, or that of a scope.
	Name        string
	Description string
	// Label is how a trace shows the activity: "invoke stock.reserve", "scope payment", "catch declined".
	Label string
	// Implicit is true for the sequences and scopes that the file implies but does not write as activities.
	Implicit bool
	// SuspendOnFault is true if onFault: suspend is in force here, whether written or inherited.
	// Inside an atomic scope the instance stops at that scope, whose own value decides.
	SuspendOnFault bool

	Targets []*Link
	// JoinCondition is over the names of Targets. Without one the join is "any", or "all" for links made by after.
	JoinCondition *expr.Program
	// SuppressJoinFailure is the value in force here, whether written or inherited.
	SuppressJoinFailure bool
	Sources             []*Link
	// Exits are the links whose source is this activity or is inside it, and whose flow is outside it.
	Exits []*Link
}

// Link orders two activities of a flow.
type Link struct {
	Name string
	// Flow declares the link, as Links[Index] of its kind.
	Flow           *Activity
	Index          int
	Source, Target *Activity
	Condition      *expr.Program
	// After is true for a link made by after. It must be true for its target to run, whatever the other links say.
	After bool
	// HeldBy is the outermost isolated, atomic or retried scope that the link leaves. Its target sees it once that scope ends.
	HeldBy *Activity
}

// Kind is a pointer to one of the structs below or in business.go, or to a Scope.
type Kind interface{ kind() }

// Inbound is a place that takes a message: a receive, an onMessage or an onEvent.
type Inbound struct {
	Pos            source.Pos
	Operation      *Operation
	Into           string
	CreateInstance bool
	// Correlations is empty for correlate: instance too.
	Correlations []Correlation
	// Own has an onEvent's uses of the sets that it declares itself, which no message can be found by.
	Own      []Correlation
	Exchange string
}

// When is a moment: For from now, or Until. Only an event handler has RepeatEvery, which may stand alone.
type When struct {
	For, Until, RepeatEvery *expr.Template
}

// Retry says when to try again. Attempts, Delay and Factor are never nil.
type Retry struct {
	Attempts, Delay, Factor, MaxDelay *expr.Template
	// On lists the faults to retry, with the default filled in; nil means all.
	On []string
}

// OnMessage is an arm of a pick, whose Do is a sequence, or an onEvent, whose Do is the scope in which Into is written.
type OnMessage struct {
	Inbound
	Do *Activity
}

// OnAlarm is an arm of a pick, whose Do is a sequence, or an event handler, whose Do is a scope.
type OnAlarm struct {
	Pos  source.Pos
	When When
	Do   *Activity
}

type (
	// Receive waits for a message.
	Receive struct{ Inbound }

	// Reply answers an open request.
	Reply struct {
		Operation    *Operation
		With         *expr.Template
		Fault        string
		Correlations []Correlation
		Exchange     string
	}

	// Invoke calls a partner. One with handlers is the Body of an implicit InvokeScope, which has its name and links.
	Invoke struct {
		Partner, Operation string
		With               *expr.Template
		Into               string
		Signature
		// At is nil unless the process picks the address.
		At *expr.Template
		// Timeout is never nil.
		Timeout                            *expr.Template
		Retry                              *Retry
		Correlations, ResponseCorrelations []Correlation
	}

	// Assign makes its copies in order, all or none.
	Assign struct {
		Copies []Copy
		// Validated has the variables that must be valid afterwards, if they were changed.
		Validated []string
	}

	// Validate holds variables to their types.
	Validate struct{ Variables []string }

	// Sequence runs its steps in order. There may be none.
	Sequence struct{ Steps []*Activity }

	// Flow runs its branches concurrently. Links has those made by after, too.
	Flow struct {
		Branches []*Activity
		Links    []*Link
		Join     FlowJoin
	}

	// Switch runs the first case that is true.
	Switch struct{ Cases []Case }

	// While tests before each round.
	While struct {
		Condition *expr.Program
		Do        *Activity
	}

	// RepeatUntil tests after each round.
	RepeatUntil struct {
		Condition *expr.Program
		Do        *Activity
	}

	// ForEach runs Iteration, an IterationScope, for each item of In or each number From..To.
	ForEach struct {
		In, From, To *expr.Template
		// Parallel gives a boolean or a limit.
		Parallel       *expr.Template
		CompleteAfter  *expr.Template
		SuccessfulOnly bool
		// Into gets the list of the iterations' results. It is declared outside the loop.
		Into      string
		Iteration *Activity
	}

	// Pick runs exactly one arm.
	Pick struct {
		Messages []*OnMessage
		Alarms   []*OnAlarm
	}

	// Wait waits for a moment.
	Wait struct{ When When }

	// Throw raises a fault.
	Throw struct {
		Fault         string
		With, Message *expr.Template
	}

	// Rethrow raises again the fault of the nearest fault handler.
	Rethrow struct{}

	// Compensate undoes the completed inner scopes of the scope whose handler it is in, or only Target.
	// Between that scope and Target, itself a scope, there may be iteration and event scopes but no others.
	Compensate struct{ Target *Activity }

	// Exit ends the instance at once.
	Exit struct{}

	// Empty does nothing.
	Empty struct{}

	// Log writes a line in the history.
	Log struct {
		Value *expr.Template
		// Written is the value as the file has it, if that is a scalar.
		Written string
	}
)

// Copy is one entry of an assign.
type Copy struct {
	Pos   source.Pos
	To    *expr.Target
	Value *expr.Template
	expr.CopyOptions
}

// Case is one case of a switch. That of otherwise has no When.
type Case struct {
	When *expr.Program
	Do   *Activity
}

func (*Receive) kind()     {}
func (*Reply) kind()       {}
func (*Invoke) kind()      {}
func (*Assign) kind()      {}
func (*Validate) kind()    {}
func (*Sequence) kind()    {}
func (*Flow) kind()        {}
func (*Switch) kind()      {}
func (*While) kind()       {}
func (*RepeatUntil) kind() {}
func (*ForEach) kind()     {}
func (*Pick) kind()        {}
func (*Wait) kind()        {}
func (*Throw) kind()       {}
func (*Rethrow) kind()     {}
func (*Compensate) kind()  {}
func (*Exit) kind()        {}
func (*Empty) kind()       {}
func (*Log) kind()         {}
func (*Scope) kind()       {}
