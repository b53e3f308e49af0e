package dsl

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// Scope is a written scope, or any other place with variables of its own. A handler's Parent is the scope that it handles.
type Scope struct {
	Role Role
	// Variables starts with those that the role supplies, then has the written ones, then those declared by into.
	Variables []*Variable
	// Slots maps each variable's name to its index in Variables.
	Slots map[string]int
	// Endpoints maps a partner to the index of the variable that has its endpoint.
	Endpoints map[string]int
	Sets      []*CorrelationSet
	// Exchanges are the message exchanges declared here. The process, an onEvent and
	// an iteration of a forEach with parallel also have the default one, whose name is "".
	Exchanges []string

	Body    *Activity
	Catches []*Catch
	// Compensation and Termination are scopes, or nil for the default.
	Compensation, Termination *Activity
	OnEvents                  []*OnMessage
	OnAlarms                  []*OnAlarm

	// Isolated is also true for the compensation handler of an isolated scope.
	Isolated bool
	// Entries are the links that enter an isolated scope, which waits for them before it takes its turn.
	Entries []*Link
	// ExitOnStandardFault is the value in force here, whether written or inherited.
	ExitOnStandardFault bool
	Final               bool
	// Atomic is true for a written scope whose body takes effect as a whole or not at all. It has no event handlers and
	// no Timeout, no link enters it, and nothing in its body waits, not even in the handlers of the scopes there.
	Atomic  bool
	Timeout *expr.Template
	Retry   *Retry
	// Result is the process's output or an iteration's collect.
	Result *expr.Template
}

// Role says why a scope exists, and so which variables the interpreter gives it.
// Every handler of a task is also given task, after the variables that are named below.
type Role uint8

// The roles.
const (
	// WrittenScope is a scope activity.
	WrittenScope Role = iota
	// ProcessScope is given input.
	ProcessScope
	// InvokeScope surrounds an invoke, a call or a task that has handlers, and every call of a child. It has no variables.
	InvokeScope
	// IterationScope is given the forEach's variable, and has the forEach's name and fault handlers.
	IterationScope
	// EventScope runs one event of an event handler.
	EventScope
	// FaultScope is a fault handler, and is given fault.
	FaultScope
	// CompensationScope is a compensation handler. That of an InvokeScope is given request and then, if there is one, the into.
	CompensationScope
	// TerminationScope is a termination handler.
	TerminationScope
)

// Variable is a declaration. Initial is nil if it starts with no value, or if the role supplies it.
type Variable struct {
	Name    string
	Pos     source.Pos
	Initial *expr.Template
	// Type is nil if any value will do.
	Type *expr.Type
}

// Catch is a fault handler.
type Catch struct {
	// Faults is nil for catchAll.
	Faults []string
	// When sees fault and the variables of the scope that is handled.
	When *expr.Program
	// Type, if set, is the message or element that the fault's data must be. Into is the handler's variable for that data.
	Type *expr.Type
	Into string
	Keep bool
	// Do is a FaultScope.
	Do *Activity
}
