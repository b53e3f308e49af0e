package dsl

import (
	"maps"
	"slices"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/expr"
)

// resolver walks the tree, ties each name to its declaration and compiles each expression.
type resolver struct {
	*compiler
	// context is what all expressions share. Each adds the view that it has.
	context *expr.Context
	schemas *schemaReader

	variables    chain[*declaration]
	visibleSets  chain[*writtenSet]
	exchanges    chain[*Scope]
	visibleLinks chain[*writtenLink]

	activityNames, constantNames, partnerNames, prefixNames, serviceNames []string
	// setsNamed counts the repeats of each set's name so far.
	setsNamed map[string]int
	setIDs    map[string]bool

	// faultWritten and taskWritten are true if anything may write a variable of that name.
	faultWritten, taskWritten bool

	// importsBroken is true if a file could not be read, so that it is no news if a definition is missing.
	importsBroken bool
	// elements has the types of the elements so far, and firstValidation is where the process first validates.
	elements        map[wsdl.QName]*expr.Type
	firstValidation source.Pos

	// sheetErrors has every stylesheet that has been read, and transformsAtStart the scopes whose initial values use one.
	sheetErrors       map[string]error
	transformsAtStart map[*Scope]source.Pos

	// These are for explainUnknown.
	firstDeclared map[string]source.Pos
	noted         map[*source.Error]bool
	unknownUses   []unknownUse
}

func (c *compiler) resolve() {
	r := &resolver{
		compiler: c, schemas: newSchemaReader(c), setsNamed: map[string]int{}, setIDs: map[string]bool{},
		firstDeclared: map[string]source.Pos{}, noted: map[*source.Error]bool{},
		sheetErrors: map[string]error{}, transformsAtStart: map[*Scope]source.Pos{}, elements: map[wsdl.QName]*expr.Type{},
	}
	c.process.Messages = map[expr.QName]*expr.Type{}
	c.inbounds = map[*Inbound]*fields{}
	r.settings(c.written[c.process.Root])
	r.nameActivities()
	r.faultWritten, r.taskWritten = r.mayWrite("fault"), r.mayWrite("task")
	r.activity(c.process.Root)
	for _, partner := range c.process.Partners {
		slices.Sort(partner.Operations)
		partner.Operations = slices.Compact(partner.Operations)
	}
	r.answerSchemas()
	r.checkValidation()
	for _, set := range c.sets {
		for _, kind := range set.kinds {
			if op := c.process.Operations[kind]; op != nil {
				op.Sets = append(op.Sets, set.CorrelationSet)
			}
		}
	}
	r.serviceOperations()
	r.checkEarlyTransforms()
	r.finishLinks()
	r.compensateTargets()
	r.explainUnknown()
}

// nameActivities lists the activities of each name, in the order of their IDs.
func (r *resolver) nameActivities() {
	r.named = map[string][]*Activity{}
	for _, a := range r.process.Activities[1:] {
		if a.Name == "" || isWrapped(a) || hasRole(a, IterationScope) {
			continue
		}
		r.named[a.Name] = append(r.named[a.Name], a)
		// A scope may have both scope: NAME and name, and answers to either.
		if n := r.written[a].get("name"); n != nil && n.Text != a.Name {
			r.named[n.Text] = append(r.named[n.Text], a)
		}
	}
	r.activityNames = slices.Sorted(maps.Keys(r.named))
}

// chain holds the names that are in scope, where an inner declaration hides an outer one.
type chain[T any] struct {
	// names has every declaration, the innermost last.
	names  []string
	byName map[string][]T
}

func (c *chain[T]) declare(name string, value T) {
	if c.byName == nil {
		c.byName = map[string][]T{}
	}
	c.names = append(c.names, name)
	c.byName[name] = append(c.byName[name], value)
}

// lookup returns the innermost declaration, or the zero T.
func (c *chain[T]) lookup(name string) (value T) {
	if all := c.byName[name]; len(all) > 0 {
		return all[len(all)-1]
	}
	return value
}

// open starts a level, and returns the function that forgets what has been declared since.
func (c *chain[T]) open() (leave func()) {
	mark := len(c.names)
	return func() {
		for _, name := range c.names[mark:] {
			c.byName[name] = c.byName[name][:len(c.byName[name])-1]
		}
		c.names = c.names[:mark]
	}
}
