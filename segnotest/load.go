package segnotest

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// Loader reads test files. The zero Loader has the default limits.
type Loader struct {
	// Files bounds a test file and its process, and Engine the engine that plays the tests.
	Files  source.Limits
	Engine segno.Limits
}

// Load reads and checks a test file and its process, within the default limits.
func Load(file string) (*File, error) { return Loader{}.Load(file) }

// Load reads and checks a test file and its process. The error is source.Errors, with every mistake in
// both, unless the test file cannot be read.
func (l Loader) Load(file string) (*File, error) {
	data, err := segno.Loader{Limits: l.Files}.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return l.Parse(file, data)
}

// Parse is Load for a test file whose content is at hand. The paths in it start from the folder of its name.
func (l Loader) Parse(file string, data []byte) (*File, error) {
	r := &reader{File: source.Read(file, data, l.Files), files: segno.Loader{Limits: l.Files}}
	f := r.file()
	own, _ := errors.AsType[source.Errors](r.Err())
	if mistakes := slices.Concat(r.processErrors, own); len(mistakes) > 0 {
		return nil, mistakes
	}
	f.Source, f.Loader = r.Root, l
	return f, nil
}

// reader checks a test file. It goes on after a mistake, so that all are reported at once.
type reader struct {
	*source.File
	files segno.Loader
	// process and table are nil if they have mistakes, and then nothing is checked against them.
	process       *segno.Process
	table         *segno.Decision
	processErrors source.Errors
	// context has the process's language, namespaces and zone, and none of its variables.
	context expr.Context
	// processes has the process and those that it uses. invoked is each PARTNER.OP of theirs, and names has
	// their tasks, milestones and so on by kind. Both are sorted.
	processes []*segno.Process
	invoked   []string
	names     map[string][]string
	// compared counts the names that have been compared for suggestions.
	compared int
}

func (r *reader) file() *File {
	root := r.Root
	if root == nil {
		return nil
	}
	if root.Get("segno") != nil && root.Get("tests") == nil {
		r.Errorf(root.Pos, "this is a process, not a test file").Suggestion = "a test file is named *.test.yaml, and has the keys process and tests"
		return nil
	}
	// The process comes first, as it does not compile in a file that has had a mistake.
	ofTable, keys := root.Get("decision") != nil && root.Get("process") == nil, []string{"process", "tests", "always", "people", "description"}
	if ofTable {
		keys = []string{"decision", "tests", "description"}
		r.readSubject(root.Get("decision"), "decision", "decision table", r.compileTable)
	} else {
		r.readSubject(root.Get("process"), "process", "process", r.compile)
	}
	if !r.Fields(root, "a test file", keys...) {
		return nil
	}
	if !ofTable && !mentions(root, "process") {
		r.Errorf(root.Pos, "a test file needs process: the path of a process file, or the process itself")
	}
	f := &File{Name: r.Name, Process: r.process, Decision: r.table, zone: cmp.Or(r.context.Zone, time.UTC), always: r.conditions(root.Get("always")), limits: defaultLimits}
	people := r.people(root.Get("people"), nil)
	tests := root.Get("tests")
	switch {
	case !mentions(root, "tests"):
		r.Errorf(root.Pos, "the file has no tests: list them under tests")
	case tests != nil && len(tests.Items) == 0 && (tests.Kind == source.List || tests.Kind == source.Null):
		r.Errorf(tests.Pos, "the file has no tests: tests needs at least one")
	}
	for i, n := range r.list(tests, "tests") {
		if ofTable {
			f.Tests = append(f.Tests, r.tableTest(n, i+1))
		} else if r.Fields(n, "a test", "name", "description", "now", "input", "partners", "people", "steps", "expect", "always", "explore") {
			f.Tests = append(f.Tests, r.test(n, i+1, people))
		}
	}
	return f
}

// readSubject reads what is tested, which stands under a key: in place, or as a path.
func (r *reader) readSubject(n *source.Node, key, what string, compile func(*source.File, *source.Node)) {
	switch {
	case n == nil:
	case n.Kind == source.Map:
		compile(r.File, n)
	case n.Kind == source.Text && n.Text != "":
		r.readSubjectFile(n, what, compile)
	default:
		r.Errorf(n.Pos, "%s must be the path of a %s file, or the %[2]s itself, not %s", key, what, describe(n))
	}
}

func (r *reader) readSubjectFile(n *source.Node, what string, compile func(*source.File, *source.Node)) {
	path := filepath.FromSlash(n.Text)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.Name), path)
	}
	data, err := r.files.ReadFile(path)
	if err != nil {
		r.Errorf(n.Pos, "the %s cannot be read: %v", what, err).Suggestion = "its path is relative to the test file"
		return
	}
	f := source.Read(path, data, r.files.Limits)
	if f.Root.Get("tests") != nil && f.Root.Get("segno") == nil {
		r.Errorf(n.Pos, "%s is a test file, not a %s", path, what)
		return
	}
	if decision.Is(f.Root) && what == "process" {
		r.Errorf(n.Pos, "%s is a decision table, not a process", path).Suggestion = "name it under the key decision"
		return
	}
	compile(f, f.Root)
	r.processErrors, _ = errors.AsType[source.Errors](f.Err())
}

// readSettings takes the language and namespaces from what is written, so that the tests of a process that has
// mistakes are still read as they are meant.
func (r *reader) readSettings(root *source.Node) {
	if language := root.Get("language"); language != nil && language.Text == "xpath" {
		r.context.Language = expr.LanguageXPath
	}
	if namespaces := root.Get("namespaces"); namespaces != nil {
		r.context.Namespaces = map[string]string{}
		for _, entry := range namespaces.Entries {
			r.context.Namespaces[entry.Key.Text] = entry.Value.Text
		}
	}
}

func (r *reader) compile(f *source.File, root *source.Node) {
	r.readSettings(root)
	if r.process = dsl.Compile(f, root, r.files.Options(f.Name)); r.process != nil {
		r.context.Zone = r.process.Zone
		r.gatherNames()
	}
}

// testHead reads what the tests of processes and of tables have in common.
func (r *reader) testHead(n *source.Node, number int) *Test {
	t := &Test{Name: fmt.Sprint("test ", number), Pos: n.Pos, Source: n, now: r.value(n.Get("now")), input: r.value(n.Get("input"))}
	if name := n.Get("name"); name != nil {
		t.Name = r.word(name, "the name of a test")
	}
	r.checkLiteral(t.now, func(v expr.Value) error {
		_, err := asTime(v, cmp.Or(r.context.Zone, time.UTC))
		return err
	})
	return t
}

func (r *reader) test(n *source.Node, number int, people map[string][]string) *Test {
	t := r.testHead(n, number)
	t.partners, t.always, t.people = r.partners(n.Get("partners")), r.conditions(n.Get("always")), r.people(n.Get("people"), people)
	if t.input != nil && r.process != nil && r.process.StartsByMessage {
		r.Errorf(t.input.pos, "the process %s is started by a message, so a test cannot give it input", r.process.Name).
			Suggestion = "send the message in a step: {send: OPERATION, with: VALUE}"
	}
	if explore := n.Get("explore"); explore != nil {
		t.Unexplored = oneOf(r, explore, "value of explore", []string{"true", "false"}) == "false"
	}
	checks := mentions(n, "expect") || mentions(n, "always") || mentions(r.Root, "always")
	for _, item := range r.list(n.Get("steps"), "steps") {
		checks = checks || mentions(item, "expect") || item.Get("refused") != nil
		t.steps = append(t.steps, r.step(item))
	}
	if expect := n.Get("expect"); expect != nil {
		t.steps = append(t.steps, r.expectation(expect))
	}
	if !checks {
		r.Errorf(n.Pos, "the test has neither expect nor always, so it could never fail")
	}
	return t
}

// mentions reports whether a map has a key, or a misspelling of it, which is then the only mistake to report.
func mentions(n *source.Node, key string) bool {
	return slices.ContainsFunc(n.Entries, func(entry source.Entry) bool {
		_, near := source.Nearest(entry.Key.Text, []string{key})
		return near || entry.Key.Text == key
	})
}

// list returns the items of a list that may be omitted or left blank.
func (r *reader) list(n *source.Node, key string) []*source.Node {
	if n == nil || n.Kind == source.Null {
		return nil
	}
	if n.Kind != source.List {
		r.Errorf(n.Pos, "%s must be a list, not %s", key, describe(n)).Suggestion = "start each item with a dash and a space"
	}
	return n.Items
}
