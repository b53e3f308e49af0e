package segnotest

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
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
	files := segno.Loader{Limits: l.Files}
	data, err := files.ReadFile(file)
	if err != nil {
		return nil, err
	}
	r := &reader{File: source.Read(file, data, l.Files), files: files}
	f := r.file()
	own, _ := errors.AsType[source.Errors](r.Err())
	if mistakes := slices.Concat(r.processErrors, own); len(mistakes) > 0 {
		return nil, mistakes
	}
	f.engineLimits = l.Engine
	return f, nil
}

// reader checks a test file. It goes on after a mistake, so that all are reported at once.
type reader struct {
	*source.File
	files segno.Loader
	// process is nil if it has mistakes, and then nothing is checked against it.
	process       *segno.Process
	processErrors source.Errors
	// context has the process's language, namespaces and zone, and none of its variables.
	context expr.Context
	// invoked is each PARTNER.OP of the process, sorted.
	invoked []string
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
	r.readProcess(root.Get("process"))
	if !r.Fields(root, "a test file", "process", "tests", "always", "description") {
		return nil
	}
	if !mentions(root, "process") {
		r.Errorf(root.Pos, "a test file needs process: the path of a process file, or the process itself")
	}
	f := &File{Name: r.Name, Process: r.process, always: r.conditions(root.Get("always")), limits: defaultLimits}
	tests := root.Get("tests")
	switch {
	case !mentions(root, "tests"):
		r.Errorf(root.Pos, "the file has no tests: list them under tests")
	case tests != nil && len(tests.Items) == 0 && (tests.Kind == source.List || tests.Kind == source.Null):
		r.Errorf(tests.Pos, "the file has no tests: tests needs at least one")
	}
	for i, n := range r.list(tests, "tests") {
		if r.Fields(n, "a test", "name", "description", "now", "input", "partners", "steps", "expect", "always") {
			f.Tests = append(f.Tests, r.test(n, i+1))
		}
	}
	return f
}

func (r *reader) readProcess(n *source.Node) {
	switch {
	case n == nil:
	case n.Kind == source.Map:
		r.compile(r.File, n)
	case n.Kind == source.Text && n.Text != "":
		r.readProcessFile(n)
	default:
		r.Errorf(n.Pos, "process must be the path of a process file, or the process itself, not %s", describe(n))
	}
}

func (r *reader) readProcessFile(n *source.Node) {
	path := filepath.FromSlash(n.Text)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.Name), path)
	}
	data, err := r.files.ReadFile(path)
	if err != nil {
		r.Errorf(n.Pos, "the process cannot be read: %v", err).Suggestion = "its path is relative to the test file"
		return
	}
	f := source.Read(path, data, r.files.Limits)
	if f.Root.Get("tests") != nil && f.Root.Get("segno") == nil {
		r.Errorf(n.Pos, "%s is a test file, not a process", path)
		return
	}
	r.compile(f, f.Root)
	r.processErrors, _ = errors.AsType[source.Errors](f.Err())
}

// compile takes the language and namespaces from what is written, so that the tests of a process that has
// mistakes are still read as they are meant.
func (r *reader) compile(f *source.File, root *source.Node) {
	if language := root.Get("language"); language != nil && language.Text == "xpath" {
		r.context.Language = expr.LanguageXPath
	}
	if namespaces := root.Get("namespaces"); namespaces != nil {
		r.context.Namespaces = map[string]string{}
		for _, entry := range namespaces.Entries {
			r.context.Namespaces[entry.Key.Text] = entry.Value.Text
		}
	}
	if r.process = dsl.Compile(f, root, r.files.Options(f.Name)); r.process == nil {
		return
	}
	r.context.Zone = r.process.Zone
	for name, partner := range r.process.Partners {
		for _, operation := range partner.Operations {
			r.invoked = append(r.invoked, name+"."+operation)
		}
	}
	slices.Sort(r.invoked)
}

func (r *reader) test(n *source.Node, number int) *Test {
	t := &Test{
		Name: fmt.Sprint("test ", number), Pos: n.Pos, now: r.value(n.Get("now")), input: r.value(n.Get("input")),
		partners: r.partners(n.Get("partners")), always: r.conditions(n.Get("always")),
	}
	if name := n.Get("name"); name != nil {
		t.Name = r.word(name, "the name of a test")
	}
	r.checkLiteral(t.now, func(v expr.Value) error {
		_, err := asTime(v, r.context.Zone)
		return err
	})
	if t.input != nil && r.process != nil && r.process.StartsByMessage {
		r.Errorf(t.input.pos, "the process %s is started by a message, so a test cannot give it input", r.process.Name).
			Suggestion = "send the message in a step: {send: OPERATION, with: VALUE}"
	}
	checks := mentions(n, "expect") || mentions(n, "always") || mentions(r.Root, "always")
	for _, item := range r.list(n.Get("steps"), "steps") {
		checks = checks || mentions(item, "expect")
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
