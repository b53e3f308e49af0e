package dsl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// view is what an expression can see.
type view struct {
	declared func(name string) bool
	// keys is expr.Context's Keys.
	keys func(variable string) []string
	// typeOf is expr.Context's Type.
	typeOf func(variable string) *expr.Type
	// sheet is expr.Context's Sheet.
	sheet func(name string) error
	// names are for suggestions.
	names []string
	// rule says what the view is, unless it is simply the variables in scope.
	rule string
}

func (r *resolver) variablesInScope() view {
	v := view{names: r.variables.names, keys: r.fixedKeys, typeOf: r.typeOfVariable, declared: func(name string) bool { return r.variables.lookup(name) != nil }}
	if r.variables.lookup("instance") == nil {
		v.rule = "this is computed when the file is checked, and sees only the constants before it"
	}
	return v
}

// messageView is for what is computed before a message has an instance.
func (r *resolver) messageView() view {
	const suggested = 32
	nearby := r.constantNames[max(0, len(r.constantNames)-suggested):]
	return view{
		names: append(slices.Clone(nearby), "message"),
		rule:  "a correlation key, and an operation's id and when, see only message and constants",
		declared: func(name string) bool {
			all := r.variables.byName[name]
			return name == "message" || len(all) > 0 && all[0].origin == constant
		},
	}
}

// template compiles a value. It returns nil if n is absent or has an error.
func (r *resolver) template(n *source.Node) *expr.Template {
	return compileIn(r, r.variablesInScope(), n, r.file.Template)
}

func (r *resolver) condition(n *source.Node) *expr.Program {
	return r.program(n, r.variablesInScope())
}

func (r *resolver) program(n *source.Node, v view) *expr.Program {
	return compileIn(r, v, n, r.file.Program)
}

func (r *resolver) compileTarget(n *source.Node, context *expr.Context, names []string) *expr.Target {
	target, err := expr.CompileTarget(n.Text, context)
	r.file.ReportCompile(n, err, names)
	return target
}

func compileIn[T any](r *resolver, v view, n *source.Node, compile func(*source.Node, *expr.Context, []string) *T) *T {
	if n == nil {
		return nil
	}
	var unknown []string
	context := *r.context
	context.Keys, context.Type, context.Sheet = v.keys, v.typeOf, v.sheet
	context.Declared = func(name string) bool {
		found := v.declared(name) || r.lost.variables[name]
		if !found && len(unknown) < listedNames && !slices.Contains(unknown, name) {
			unknown = append(unknown, name)
		}
		return found
	}
	before, names := r.file.Reports(), r.affordable(v.names)
	result := compile(n, &context, names)
	if r.file.Reports() == before {
		return result
	}
	for _, name := range unknown {
		r.spend(len(names), len(name))
	}
	r.noteUnknown(unknown, v.rule)
	return nil
}

// unknownUse is an error about a variable that is not in view.
type unknownUse struct {
	err        *source.Error
	name, rule string
}

// explainedErrors is how many errors a file may have before unknown variables go unexplained.
const explainedErrors = 100

// noteUnknown finds the errors that have just been recorded about those names.
func (r *resolver) noteUnknown(names []string, rule string) {
	if len(names) == 0 || len(r.noted) > explainedErrors {
		return
	}
	all, _ := errors.AsType[source.Errors](r.file.Err())
	for _, err := range all {
		if r.noted[err] {
			continue
		}
		r.noted[err] = true
		for _, name := range names {
			if strings.Contains(err.Message, "unknown variable "+strconv.Quote(name)) || strings.Contains(err.Message, "unknown variable $"+name) {
				r.unknownUses = append(r.unknownUses, unknownUse{err, name, rule})
			}
		}
	}
}

// suppliedPlaces says where the variables that nobody declares can be read.
var suppliedPlaces = map[string]string{
	"fault":   "fault exists only in a fault handler (faultHandlers)",
	"request": "request exists only in the compensationHandler of an invoke, a call or a task",
	"task":    "task exists only in the handlers of a task",
	"message": "message exists only in correlation keys and in an operation's id and when: elsewhere, receive it with into",
}

// explainUnknown says where each unknown variable may stand, which is known only once all scopes have been seen.
func (r *resolver) explainUnknown() {
	for _, use := range r.unknownUses {
		why := use.rule
		if why == "" && (use.name != "task" || !r.taskWritten) {
			why = suppliedPlaces[use.name]
		}
		if pos, ok := r.firstDeclared[use.name]; ok && why == "" {
			why = fmt.Sprintf("the one declared on line %d is not in scope here: "+
				"a variable is seen inside its own scope, and by an initial value only if it is declared before", pos.Line)
		}
		if why != "" {
			message, guess, _ := strings.Cut(use.err.Message, ";")
			use.err.Message = strings.TrimSuffix(message+": "+why+";"+guess, ";")
		}
	}
}
