package bpel

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/segno/segno/bpel/document"
)

// A vocabulary has the names that are taken, each with the highest number that has been tried after it.
type vocabulary map[string]int

func (v vocabulary) take(name string) { v[name] = max(v[name], 1) }

// fresh takes a name, with a number after it if need be.
func (v vocabulary) fresh(wanted string) string {
	name := wanted
	for v[name] > 0 {
		v[wanted]++
		name = wanted + strconv.Itoa(v[wanted])
	}
	v.take(name)
	return name
}

// names has what things are called in the YAML. A variable's name is changed throughout the file or not at all,
// so that what hid another still does.
type names struct {
	variables  vocabulary
	activities vocabulary
	renamed    map[string]string
	relabelled map[*document.Element]string
	// aimedAt has the scope of each compensateScope.
	aimedAt map[*document.Element]*document.Element
}

var (
	builtInVariables = []string{"input", "instance", "fault"}
	notInVariable    = regexp.MustCompile(`[^\pL\p{Nd}_-]`)
)

func chooseNames(process *document.Element) names {
	n := names{vocabulary{}, vocabulary{}, map[string]string{}, map[*document.Element]string{}, map[*document.Element]*document.Element{}}
	for e := range process.Walk() {
		for _, attribute := range []string{"variable", "faultVariable", "counterName", "toVariable"} {
			n.variables.take(e.Attr(attribute))
		}
		if e.Is("variable") {
			n.variables.take(e.Attr("name"))
		} else {
			n.activities.take(e.Attr("name"))
		}
	}
	delete(n.variables, "")
	written := slices.Sorted(maps.Keys(n.variables))
	for _, name := range builtInVariables {
		n.variables.take(name)
	}
	for _, name := range written {
		if legal := legalVariable(name); legal != name {
			n.renamed[name] = n.variables.fresh(legal)
		}
	}
	n.labelScopes(process)
	return n
}

func legalVariable(name string) string {
	if slices.Contains(builtInVariables, name) {
		return name + "Var"
	}
	name = notInVariable.ReplaceAllString(name, "_")
	if first := []rune(name)[0]; first != '_' && !unicode.IsLetter(first) {
		return "_" + name
	}
	return name
}

func (n names) variableName(name string) string { return cmp.Or(n.renamed[name], name) }

// newVariable names a variable that the process does not have.
func (n names) newVariable(wanted string) string { return n.variables.fresh(legalVariable(wanted)) }

// label returns the name of an activity. A forEach goes by the name of its scope if something refers to that.
func (n names) label(e *document.Element) string {
	if label := n.relabelled[e]; label != "" || !e.Is("forEach") {
		return cmp.Or(label, e.Attr("name"))
	}
	return cmp.Or(e.Attr("name"), n.label(e.Child("scope")))
}

func isScope(e *document.Element) bool {
	return e.Is("scope") || e.Is("invoke") && slices.ContainsFunc(e.Children, isHandler)
}

var handlers = []string{"catch", "catchAll", "compensationHandler", "terminationHandler"}

func isHandler(e *document.Element) bool { return e.Is(handlers...) }

// labelScopes finds the target of each compensateScope, and renames it if Segno could not tell it from a loop,
// or from a scope in a loop or an event.
func (n names) labelScopes(process *document.Element) {
	type place struct {
		around *document.Element
		name   string
	}
	around := append([]string{"scope", "process"}, handlers...)
	scopes := map[place]*document.Element{}
	namesakes := map[string][]*document.Element{}
	for e := range process.Walk() {
		name := e.Attr("name")
		if name == "" || !isScope(e) && !e.Is("forEach") {
			continue
		}
		namesakes[name] = append(namesakes[name], e)
		if isScope(e) {
			scopes[place{e.Enclosing(around...), name}] = e
		}
	}
	for e := range process.Walk() {
		if !e.Is("compensateScope") {
			continue
		}
		owner, name := e.Enclosing(handlers...).Enclosing("scope", "process", "invoke"), e.Attr("target")
		target := scopes[place{owner, name}]
		if n.aimedAt[e] = target; target == nil {
			continue
		}
		confusable := func(other *document.Element) bool {
			return other != target && other != target.Parent && n.relabelled[other] == "" && seenFrom(owner, other)
		}
		if n.relabelled[target] == "" && slices.ContainsFunc(namesakes[name], confusable) {
			n.relabelled[target] = n.activities.fresh(name)
		}
		if target.Parent.Is("forEach") {
			n.relabelled[target.Parent] = n.label(target)
		}
	}
}

// seenFrom reports whether compensate, in a handler of a scope, would find an activity: it looks through iterations and events.
func seenFrom(owner, e *document.Element) bool {
	for e = e.Parent; e != nil && e != owner; e = e.Parent {
		if isHandler(e) || e.Is("scope") && !e.Parent.Is("forEach", "onEvent") && !e.Parent.Parent.Is("eventHandlers") {
			return false
		}
	}
	return e != nil
}

func (n names) setName(set *document.Element) string {
	if name := set.Attr("name"); name != "instance" {
		return name
	}
	if n.relabelled[set] == "" {
		n.relabelled[set] = n.activities.fresh("instanceSet")
	}
	return n.relabelled[set]
}

// withoutDots makes a name fit before the dot of PARTNER.OP.
func withoutDots(name string) string { return strings.ReplaceAll(name, ".", "_") }
