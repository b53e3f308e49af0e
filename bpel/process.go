package bpel

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/segno/segno/bpel/analysis"
	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

// A translator translates one process, in which the analysis has found no mistake. Only in an abstract process
// may something be missing or unresolved.
type translator struct {
	*document.Process
	root *document.Element
	// way is the path from the YAML's folder to that of the process, and options are for compiling the YAML.
	way      string
	options  dsl.Options
	findings []analysis.Finding
	// doomed has the elements that the analysis knows to fail.
	doomed map[*document.Element]analysis.Finding

	notes
	names
	prefixes *prefixes
	starts   []*document.Element

	partnerLinks []*partnerLink
	declaredAs   map[*document.Element]*partnerLink
	// keys has, for each correlation set, the key of each kind of message that has used it so far.
	keys map[*document.Element]*layout.Node
	// held has the requests that are received by key, and starting the operations that start an instance.
	held     []string
	starting map[string]bool
	sheets   map[string]error
	// early has the values that must be computed before the expression that uses them, and scratch their variables.
	early   *layout.Node
	scratch []string
	// timersOf has the declarations of the scope whose alarm is being translated.
	timersOf *declarations
	// suppressed is the suppressJoinFailure that the YAML being written inherits.
	suppressed bool
}

func newTranslator(p *document.Process, findings []analysis.Finding, way string, options dsl.Options) *translator {
	t := &translator{
		Process: p, root: p.Root, way: way, options: options, findings: findings,
		doomed: map[*document.Element]analysis.Finding{},
		notes:  gatherNotes(p), names: chooseNames(p.Root), prefixes: newPrefixes(p.Root.Namespaces()),
		declaredAs: map[*document.Element]*partnerLink{}, keys: map[*document.Element]*layout.Node{},
		starting: map[string]bool{}, sheets: map[string]error{}, early: layout.Map(),
	}
	late := map[*document.Element]bool{}
	for _, f := range findings {
		if f.Fault != "" {
			t.doomed[f.Element] = f
		}
		late[f.Element] = late[f.Element] || f.Rule == analysis.StartsComeFirst
	}
	for e := range p.Root.Walk() {
		if e.IsActivity() && e.Starts() && !late[e] {
			t.starts = append(t.starts, e)
		}
	}
	t.declarePartnerLinks()
	return t
}

// creates reports whether a receive, a pick or a pick's onMessage can create the instance.
func (t *translator) creates(e *document.Element) bool {
	return slices.Contains(t.starts, e) || e.Is("onMessage") && t.creates(e.Parent)
}

func (t *translator) warn(pos source.Pos, format string, args ...any) {
	t.findings = append(t.findings, analysis.Finding{Pos: pos, Warning: true, Message: fmt.Sprintf(format, args...)})
}

func (t *translator) refuse(pos source.Pos, format string, args ...any) {
	t.findings = append(t.findings, analysis.Finding{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// holdOfRequests lets a request that overtakes its instance wait, for less than a client commonly does.
const holdOfRequests = "25s"

func (t *translator) process() *layout.Node {
	n := layout.Map().Set("segno", layout.Bare("1")).
		Set("process", layout.Text(cmp.Or(t.root.Attr("name"), "process"))).
		Set("description", t.description(t.root)).
		Set("language", layout.Text("xpath"))
	t.suppressJoinFailure(n, t.root)
	n.Note(t.on(t.root)...)
	imports := t.imports()
	services, partners := t.services(), t.partners()
	if first := cmp.Or(services, partners); first != nil {
		first.Note(t.on(t.root.Child("partnerLinks"))...)
	}
	scope := t.scope(t.root, nil)

	operations := layout.Map()
	for _, operation := range t.held {
		if !t.starting[operation] {
			operations.Set(operation, headed("hold", layout.Text(holdOfRequests)).Inline())
		}
	}
	if has(t.root, "compensationHandler") {
		n.Set("undo", layout.Text("standard"))
	}
	return n.Set("sharedKeys", flag(len(t.keys) > 0)).
		Set("namespaces", t.prefixes.declarations()).
		Set("imports", imports).
		Set("services", services).
		Set("partners", partners).
		Set("operations", operations.IfAny()).
		Merge(scope).Note(t.within(t.root)...)
}

func (t *translator) imports() *layout.Node {
	var files []string
	var items []*layout.Node
	for _, i := range t.Imports {
		if file := path.Join(t.way, i.Path); i.Document != nil && !slices.Contains(files, file) {
			item := layout.Text(file).Note(t.within(i.Element)...)
			item.Origin = i.Element
			files, items = append(files, file), append(items, item)
		}
	}
	return layout.List(items...).IfAny()
}
