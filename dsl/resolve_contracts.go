package dsl

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr"
)

// XMLChecker finds what only an XML processor can: that a schema or a stylesheet is broken, or that the processor is missing.
type XMLChecker interface {
	CheckSchema(*xmlfile.Set) error
	CheckSheet(*xmlfile.Sheet) error
}

// readXSD reads each schema once, however many operations have it.
func (r *schemaReader) readXSD(n *source.Node) *Schema {
	if schema, ok := r.xsds[n.Text]; ok {
		return schema
	}
	set, err := xmlfile.ReadSchema(n.Text, r.readFile)
	if err == nil && r.options.XML != nil {
		err = r.options.XML.CheckSchema(set)
	}
	if r.xsds[n.Text] = (&Schema{XSD: set}); err != nil {
		r.xsds[n.Text] = nil
		r.errorf(n.Pos, "the schema cannot be used: %v", err)
	}
	return r.xsds[n.Text]
}

// transforming is the view of a place whose activity can be run again from its start, as xslt() needs.
func (r *resolver) transforming() view {
	v := r.variablesInScope()
	v.sheet = r.sheet
	return v
}

// value is template for such a place.
func (r *resolver) value(n *source.Node) *expr.Template {
	return compileIn(r, r.transforming(), n, r.file.Template)
}

// choice is condition for such a place.
func (r *resolver) choice(n *source.Node) *expr.Program { return r.program(n, r.transforming()) }

// initial compiles the initial value of one of a scope's variables.
func (r *resolver) initial(s *Scope, n *source.Node) *expr.Template {
	v := r.variablesInScope()
	v.sheet = func(name string) error {
		r.transformsAtStart[s] = n.Pos
		return r.sheet(name)
	}
	return compileIn(r, v, n, r.file.Template)
}

func (r *resolver) sheet(name string) error {
	if err, seen := r.sheetErrors[name]; seen {
		return err
	}
	sheet, err := xmlfile.ReadSheet(name, r.readFile)
	if err == nil && r.options.XML != nil {
		err = r.options.XML.CheckSheet(sheet)
	}
	if err != nil {
		err = fmt.Errorf("the stylesheet cannot be used: %w", err)
	}
	r.process.Sheets[name], r.sheetErrors[name] = sheet, err
	return err
}

// checkEarlyTransforms holds that an instance has its first keys within its first step. While it paused
// without them, a message with the same keys would start another.
func (r *resolver) checkEarlyTransforms() {
	if len(r.transformsAtStart) == 0 || r.keysCanWait() {
		return
	}
	for _, a := range r.process.Activities {
		claims := slices.ContainsFunc(starters(a), func(in *Inbound) bool { return len(in.Correlations) > 0 })
		for around := a; claims && around != nil; around = around.Parent {
			scope, _ := around.Kind.(*Scope)
			if pos, ok := r.transformsAtStart[scope]; ok {
				r.errorf(pos, "xslt() cannot be used in an initial value around a start activity that correlates: "+
					"the instance would wait for it before it holds its key").Suggestion = "assign it after the start activity"
			}
		}
	}
}

// keysCanWait reports whether a message fares alike before and after a new instance has its keys: it starts
// another instance either way, or is held.
func (r *resolver) keysCanWait() bool {
	starts := 0
	for _, a := range r.process.Activities {
		if starters(a) != nil {
			starts++
		}
	}
	for _, op := range r.process.Operations {
		starting := slices.ContainsFunc(op.Receivers, func(in *Inbound) bool { return in.CreateInstance })
		keyed := slices.ContainsFunc(op.Receivers, func(in *Inbound) bool { return len(in.Correlations) > 0 })
		if starting && len(op.Receivers) > 1 || !starting && keyed && op.Request && !op.HoldsRequests {
			return false
		}
	}
	return starts == 1 && r.process.SharedKeys
}

// answerSchemas moves to their partners the entries of operations that are named PARTNER.OP, and that nothing receives.
func (r *resolver) answerSchemas() {
	for _, name := range slices.Sorted(maps.Keys(r.process.Operations)) {
		op := r.process.Operations[name]
		written := r.declared[op]
		partnerName, operation, dotted := strings.Cut(name, ".")
		if !dotted || len(op.Receivers) > 0 || !written.has("schema") || r.lost.words[name] {
			continue
		}
		delete(r.process.Operations, name)
		partner := r.process.Partners[partnerName]
		if partner == nil {
			r.unknown(op.Pos, "partner", partnerName, "a schema is for an operation that is received, or for the answer of a PARTNER.OP", r.partnerNames)
			continue
		}
		if !slices.Contains(partner.Operations, operation) {
			operation = strings.TrimSuffix(operation, ".response")
		}
		for _, key := range operationForm.names() {
			if key != "schema" && written.has(key) {
				r.errorf(written.pos(key), "%s is for an operation that is received: that of a partner can have only a schema, for its answer", key)
			}
		}
		switch _, twice := partner.Answers[operation]; {
		case !slices.Contains(partner.Operations, operation):
			r.unknown(op.Pos, "operation", operation, "the schema of an answer needs an invoke of that operation", partner.Operations)
		case twice:
			r.errorf(op.Pos, "the answer of %s.%s has a schema already", partnerName, shorten(operation))
		default:
			partner.Answers[operation] = op.Schema
		}
	}
}
