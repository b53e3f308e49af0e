// Package analysis checks a WS-BPEL 2.0 process against the standard's schema and its rules SA00001 to SA00095.
// Section numbers in its comments are those of the OASIS Standard of 11 April 2007.
package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/wsdl"
)

// Rule is the number of a rule. Zero stands for none, as for what the schema demands.
type Rule int

func (r Rule) String() string { return fmt.Sprintf("SA%05d", int(r)) }

// Finding is a mistake in a process, or a warning about it.
type Finding struct {
	// Pos is in the process's own file.
	Pos     source.Pos
	Rule    Rule
	Warning bool
	Message string
	Element *document.Element
	// Fault is set on a warning about an Element that cannot but fail: it is the local name of the standard
	// fault to raise in its place. The Element then holds an expression or a query, or is a copy or a variable's from.
	Fault string
}

// Text is the message after its rule, if it has one.
func (f Finding) Text() string {
	if f.Rule == 0 {
		return f.Message
	}
	return f.Rule.String() + ": " + f.Message
}

// Check returns all findings, in the order of the file. The process is valid if all are warnings.
func Check(p *document.Process) []Finding {
	c := &checker{
		Process: p, elements: slices.Collect(p.Root.Walk()), byKind: map[string][]*document.Element{},
		eventVariables: eventVariables(p), usedMessages: map[*wsdl.Message]bool{}, sheets: map[string]failure{},
	}
	for _, e := range c.elements {
		c.byKind[e.Kind] = append(c.byKind[e.Kind], e)
	}
	c.shape()
	c.extensions()
	c.imports()
	c.portTypes()
	c.properties()
	c.conflicts()
	c.partnerLinks()
	c.variables()
	c.correlationSets()
	c.messages()
	c.events()
	c.exchanges()
	c.copies()
	c.hollowTargets()
	c.expressions()
	c.loops()
	c.handlers()
	c.compensation()
	order := c.newOrder(c.links())
	c.cycles(order)
	c.peerScopes(order)
	c.starts(order)

	slices.SortStableFunc(c.findings, func(a, b Finding) int {
		return cmp.Or(a.Pos.Line-b.Pos.Line, a.Pos.Col-b.Pos.Col, int(a.Rule-b.Rule))
	})
	seen := map[Finding]bool{}
	return slices.DeleteFunc(c.findings, func(f Finding) bool {
		repeated := seen[f]
		seen[f] = true
		return repeated
	})
}

type checker struct {
	*document.Process
	elements []*document.Element // in the order of the file
	byKind   map[string][]*document.Element
	findings []Finding
	// eventVariables has an onEvent for each name of a variable that one declares.
	eventVariables map[string]*document.Element
	// importOf has, for the path of each imported file, the import that leads to it.
	importOf     map[string]*document.Import
	imported     map[importedNamespace]bool
	usedMessages map[*wsdl.Message]bool
	// sheets has what is wrong with each stylesheet that has been read.
	sheets map[string]failure
	// holdsStart has the elements around a start activity, once they are needed.
	holdsStart map[*document.Element]bool
}

// all returns the elements of some kinds, a kind after the other.
func (c *checker) all(kinds ...string) []*document.Element {
	var all []*document.Element
	for _, kind := range kinds {
		all = append(all, c.byKind[kind]...)
	}
	return all
}

func (c *checker) add(f Finding, format string, args []any) {
	f.Message = fmt.Sprintf(format, args...)
	c.findings = append(c.findings, f)
}

func (c *checker) error(rule Rule, e *document.Element, format string, args ...any) {
	c.add(Finding{Pos: e.Pos, Rule: rule, Element: e}, format, args)
}

func (c *checker) errorAt(rule Rule, e *document.Element, attribute, format string, args ...any) {
	c.add(Finding{Pos: e.PosOf(attribute), Rule: rule, Element: e}, format, args)
}

// breaks reports one mistake that breaks several rules. Zeros among them are skipped.
func (c *checker) breaks(rules []Rule, e *document.Element, attribute, format string, args ...any) {
	for _, rule := range rules {
		if rule != 0 {
			c.errorAt(rule, e, attribute, format, args...)
		}
	}
}

// lacks reports that something is left out, as an abstract process may do.
func (c *checker) lacks(rule Rule, e *document.Element, format string, args ...any) {
	if !c.Abstract {
		c.error(rule, e, format, args...)
	}
}

func (c *checker) warn(rule Rule, e *document.Element, format string, args ...any) {
	c.add(Finding{Pos: e.Pos, Rule: rule, Element: e, Warning: true}, format, args)
}

// fails warns of an element that is to raise a fault when it is run.
func (c *checker) fails(rule Rule, e *document.Element, fault, format string, args ...any) {
	c.add(Finding{Pos: e.Pos, Rule: rule, Element: e, Warning: true, Fault: fault}, format+"; this raises "+fault, args)
}

// unique reports each element that repeats the value of an attribute. The format takes that value.
func (c *checker) unique(rule Rule, elements []*document.Element, attribute, format string) {
	first := map[string]*document.Element{}
	for _, e := range elements {
		if name := e.Attr(attribute); first[name] != nil {
			c.errorAt(rule, e, attribute, format+", at line %d", name, first[name].Pos.Line)
		} else if name != "" {
			first[name] = e
		}
	}
}

// present returns those of the attributes that an element has.
func present(e *document.Element, attributes ...string) []string {
	return slices.DeleteFunc(slices.Clone(attributes), func(attribute string) bool { return !e.Has(attribute) })
}
