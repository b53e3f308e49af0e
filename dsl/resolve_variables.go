package dsl

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// declaration is where a name that expressions can read comes from.
type declaration struct {
	origin origin
	pos    source.Pos
	// scope is nil for a constant and for instance.
	scope *Scope
	// variable is nil for those too, and for fault in a handler's when.
	variable *Variable
}

type origin uint8

const (
	underVariables origin = iota
	byInto
	// supplied is input, fault, request, task or the variable of a forEach.
	supplied
	// answer is the copy of an invoke's into that its compensation handler has.
	answer
	constant
	builtIn
)

var (
	exprName     = regexp.MustCompile(`^[\pL_][\pL\p{Nd}_]*$`)
	xpathName    = regexp.MustCompile(`^[\pL_][\pL\p{Nd}_-]*$`)
	exprKeywords = []string{
		"true", "false", "nil", "null", "and", "or", "not", "in", "matches", "contains", "startsWith", "endsWith", "let", "if", "else",
	}
)

// variableName returns the name in n if expressions can use it, and otherwise "".
func (r *resolver) variableName(n *source.Node, what string) string {
	name := r.name(n, what)
	pattern, reserved := exprName, slices.Contains(exprKeywords, name)
	if r.context.Language == expr.LanguageXPath {
		pattern, reserved = xpathName, false
	}
	switch {
	case name == "":
	case reserved:
		r.errorf(n.Pos, "%q cannot be the name of %s: it is a reserved word in expressions", name, what)
	case !pattern.MatchString(name):
		r.errorf(n.Pos, "%q cannot be the name of %s: a name has only letters, digits and _, and starts with no digit", shorten(name), what)
	default:
		return name
	}
	if name != "" {
		// An expression that uses the name reads it as its words.
		for _, word := range append(nameWords.FindAllString(name, -1), name) {
			r.lost.variables[word] = true
		}
	}
	return ""
}

var nameWords = regexp.MustCompile(`[\pL\p{Nd}_]+`)

func (r *resolver) declare(s *Scope, v *Variable, from origin) {
	if _, ok := r.firstDeclared[v.Name]; !ok {
		r.firstDeclared[v.Name] = v.Pos
	}
	s.Slots[v.Name] = len(s.Variables)
	s.Variables = append(s.Variables, v)
	r.variables.declare(v.Name, &declaration{origin: from, pos: v.Pos, scope: s, variable: v})
}

// supply declares the variables that the interpreter gives a scope because of its role.
func (r *resolver) supply(a *Activity, s *Scope) {
	switch s.Role {
	case ProcessScope:
		r.declare(s, &Variable{Name: "input", Pos: a.Pos}, supplied)
	case FaultScope:
		r.supplyFault(a, s)
	case IterationScope:
		if name := r.variableName(r.written[a.Parent].head(), "the variable of a forEach"); name != "" {
			r.declare(s, &Variable{Name: name, Pos: a.Pos}, supplied)
		}
	case CompensationScope:
		if !hasRole(a.Parent, InvokeScope) {
			return
		}
		r.declare(s, &Variable{Name: "request", Pos: a.Pos}, supplied)
		invoke := r.written[a.Parent]
		switch name := intoName(invoke); name {
		case "":
		case "request":
			r.errorf(invoke.pos("into"), "into: request would hide request, which in this %s's compensationHandler is what the call sent", invoke.form.head()).
				Suggestion = "give the answer another name"
		default:
			r.declare(s, &Variable{Name: name, Pos: invoke.pos("into"), Type: r.typeOfVariable(name)}, answer)
		}
	}
}

// supplyFault declares fault and the handler's into, which may take its place.
func (r *resolver) supplyFault(a *Activity, s *Scope) {
	catch := a.Catch()
	if catch.Into != "fault" {
		r.declare(s, &Variable{Name: "fault", Pos: a.Pos}, supplied)
	}
	if catch.Into != "" {
		r.declare(s, &Variable{Name: catch.Into, Pos: r.written[a].pos("into"), Type: catch.Type}, underVariables)
	}
}

// declareVariables declares those that are only under types, and then those under variables in order, so that an
// initial value sees only the ones before it.
func (r *resolver) declareVariables(s *Scope, own *fields) {
	types, valued := map[string]*expr.Type{}, map[string]bool{}
	for _, e := range entriesOf(own.get("variables")) {
		valued[e.Key.Text] = true
	}
	for _, e := range entriesOf(own.get("types")) {
		name, t := e.Key.Text, r.variableType(e.Value)
		switch slot, isSupplied := s.Slots[name]; {
		case valued[name]:
			types[name] = t
		case isSupplied && s.Role == IterationScope:
			s.Variables[slot].Type = t
		default:
			r.declareWritten(s, e.Key, &Variable{Type: t})
		}
	}
	for _, e := range entriesOf(own.get("variables")) {
		v := &Variable{Type: types[e.Key.Text]}
		if e.Value.Kind != source.Null || e.Value.Text != "" {
			v.Initial = r.initial(s, e.Value)
		}
		r.declareWritten(s, e.Key, v)
	}
	r.declareEndpoints(s)
}

func (r *resolver) declareWritten(s *Scope, name *source.Node, v *Variable) {
	v.Name, v.Pos = r.variableName(name, "a variable"), name.Pos
	switch other := r.variables.lookup(v.Name); {
	case v.Name == "":
	case other != nil && (s.Role == ProcessScope || other.scope == s):
		r.errorf(v.Pos, "the variable %q is already declared: it is %s", v.Name, other.describe(v.Name)).Suggestion = "choose another name"
	default:
		r.declare(s, v, underVariables)
	}
}

func (d *declaration) describe(name string) string {
	switch d.origin {
	case constant:
		return fmt.Sprintf("a read-only constant (line %d)", d.pos.Line)
	case builtIn:
		return "read-only and built in, and holds the instance's id"
	case byInto:
		return fmt.Sprintf("declared by into on line %d, in an outer scope", d.pos.Line)
	}
	switch {
	case d.scope.Role == IterationScope:
		return fmt.Sprintf("the variable of the forEach on line %d", d.pos.Line)
	case name == "input":
		return "built in, and holds the starting message or value"
	}
	return fmt.Sprintf("given to the handler on line %d", d.pos.Line)
}

func intoName(f *fields) string {
	if n := f.get("into"); n != nil {
		return n.Text
	}
	return ""
}

// hoist resolves every into that belongs to s and stands in or on a, since such a variable is in scope from the start.
func (r *resolver) hoist(s *Scope, a *Activity) {
	if scope, ok := a.Kind.(*Scope); ok {
		if scope.Role == InvokeScope {
			r.hoist(s, scope.Body)
		}
		return
	}
	r.into(s, r.written[a].get("into"))
	for _, child := range a.Children() {
		r.hoist(s, child)
	}
}

// into finds the variable that n writes, or declares it in s.
func (r *resolver) into(s *Scope, n *source.Node) {
	name := r.variableName(n, "the variable after into")
	if name == "" {
		return
	}
	switch other := r.variables.lookup(name); {
	case other == nil:
		r.declare(s, &Variable{Name: name, Pos: n.Pos}, byInto)
	case other.scope == s || other.origin == underVariables || other.origin == answer:
	case other.scope == nil:
		r.errorf(n.Pos, "into cannot write or hide %q: it is %s", name, other.describe(name)).Suggestion = "choose another name"
	default:
		r.errorf(n.Pos, "into: %s hides another variable, which one declared by into may not: %q is %s; "+
			"declare it under variables to share it, or choose another name", name, name, other.describe(name))
	}
}

func (r *resolver) target(n *source.Node) *expr.Target {
	target := compileIn(r, r.transforming(), n, r.compileTarget)
	if target == nil {
		return nil
	}
	name := target.Variable()
	if d := r.variables.lookup(name); d != nil && d.scope == nil {
		r.errorf(n.Pos, "cannot assign to %q: it is %s", name, d.describe(name)).Suggestion = "declare a variable under variables"
	}
	return target
}

func (r *resolver) typeOfVariable(name string) *expr.Type {
	if d := r.variables.lookup(name); d != nil && d.variable != nil {
		return d.variable.Type
	}
	return nil
}

// fixedKeys returns the keys of instance, of a handler's fault and task, and of a message, and nil for any other variable.
func (r *resolver) fixedKeys(name string) []string {
	switch d := r.variables.lookup(name); {
	case d == nil:
	case d.origin == builtIn:
		return []string{"id"}
	case d.origin != supplied || d.scope.Role == IterationScope:
	case name == "fault" && !r.faultWritten:
		return []string{"name", "message", "data"}
	case name == "task" && !r.taskWritten:
		return []string{"id", "url"}
	}
	return r.typeOfVariable(name).PartNames()
}

// mayWrite reports whether any into, or the target of any assign, has that name in it.
func (r *resolver) mayWrite(name string) bool {
	names := func(e source.Entry) bool { return slices.Contains(nameWords.FindAllString(e.Key.Text, -1), name) }
	sets := func(m *source.Node) bool { return slices.ContainsFunc(entriesOf(m), names) }
	for a, f := range r.written {
		_, assigns := a.Kind.(*Assign)
		if intoName(f) == name || assigns && (sets(f.head()) || slices.ContainsFunc(itemsOf(f.head()), sets)) {
			return true
		}
	}
	return false
}
