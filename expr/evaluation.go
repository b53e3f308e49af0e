package expr

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// An evaluation has a budget, so that a runaway expression is a fault and not the end of the
// engine. It is counted in bytes made, with other work priced to match, and never in time:
// the same expression must fault on every machine or on none.
const (
	maxTextBytes = 256 << 20
	maxListItems = 10_000_000
	workBudget   = 1 << 30

	itemCost  = 32 // making an item of a list, or running a predicate once
	entryCost = 96 // making an entry of a map
	visitCost = 4  // looking at an item
	scanBytes = 2  // bytes of text read for one unit
)

var (
	errTooMuchWork = failf("the expression does too much work: it loops or copies without end in sight")
	errLongText    = failf("the text would be longer than %d MiB", maxTextBytes>>20)
	errLongList    = failf("the list would have more than %d items", maxListItems)
	errHugeValue   = failf("the value is larger than %d MiB, or nested more than %d deep", maxTextBytes>>20, MaxDepth)
	errDeepValue   = failf("the value is nested more than %d deep", MaxDepth)
)

// An evaluator computes one node of a compiled expression.
type evaluator func(*evaluation) (Value, error)

// An evaluation is the state of one run of an expression.
type evaluation struct {
	env    Env
	zone   *time.Location
	locals []Value // let variables, and #, #index and #acc of each predicate
	spent  int
}

func (e *evaluation) spend(count, cost int) error {
	if count > (workBudget-e.spent)/cost {
		return errTooMuchWork
	}
	e.spent += count * cost
	return nil
}

// reserveText is called before text of that length is made.
func (e *evaluation) reserveText(length int) error {
	if length > maxTextBytes {
		return errLongText
	}
	return e.spend(length, 1)
}

// reserveList is called before a list of that length is made.
func (e *evaluation) reserveList(length int) error {
	if length > maxListItems {
		return errLongList
	}
	return e.spend(length, itemCost)
}

// reservePrint is called before v is written out as JSON.
func (e *evaluation) reservePrint(v Value) error {
	size, ok := printedSize(v, maxTextBytes)
	if !ok {
		return errHugeValue
	}
	return e.spend(size, 2)
}

// text is Text within the budget.
func (e *evaluation) text(v Value) (string, error) {
	switch v := v.(type) {
	case string:
		return v, nil
	case []any, map[string]any:
		if err := e.reservePrint(v); err != nil {
			return "", err
		}
		return Text(v), nil
	}
	text := Text(v)
	return text, e.spend(len(text), 1)
}

// A failure is a fault that does not yet name its expression. Errors of any other type come
// from outside the evaluator, and leave it as they are.
type failure struct{ name, message string }

func (f *failure) Error() string { return f.message }

func failf(format string, args ...any) error {
	return &failure{SubLanguageExecutionFault, fmt.Sprintf(format, args...)}
}

func selectionFailuref(format string, args ...any) error {
	return &failure{SelectionFailure, fmt.Sprintf(format, args...)}
}

// asFailure makes a library's or a parser's error the expression's own.
func asFailure(err error) error {
	return failf("%s", AsFault(err, SubLanguageExecutionFault).Message)
}

// faultIn turns a failure into a fault that names the source in which it happened.
func faultIn(source string, err error) error {
	if f, ok := errors.AsType[*failure](err); ok {
		return Faultf(f.name, "%s, in %s", f.message, quoteSource(source))
	}
	return err
}

// asFault is faultIn for a failure that happened in no expression.
func asFault(err error) error {
	if f, ok := errors.AsType[*failure](err); ok {
		return &Fault{Name: f.name, Message: f.message}
	}
	return err
}

func quoteSource(source string) string {
	return "`" + abridged(strings.Join(strings.Fields(source), " "), 120) + "`"
}

// recoverFault is deferred around an evaluation: a function given from outside may panic.
func recoverFault(source string, err *error) {
	if r := recover(); r != nil {
		*err = faultIn(source, failf("panic: %v", r))
	}
}

func (e *evaluation) all(evaluators []evaluator) (_ []Value, err error) {
	values := make([]Value, len(evaluators))
	for i, evaluate := range evaluators {
		if values[i], err = evaluate(e); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (e *evaluation) both(left, right evaluator) (a, b Value, err error) {
	if a, err = left(e); err == nil {
		b, err = right(e)
	}
	return a, b, err
}

// boolean evaluates what the named operator or function needs to be true or false.
func (e *evaluation) boolean(evaluate evaluator, user string) (bool, error) {
	v, err := evaluate(e)
	if err != nil {
		return false, err
	}
	holds, ok := v.(bool)
	if !ok {
		return false, failf("%s needs true or false, not %s", user, culprit(v))
	}
	return holds, nil
}
