package segnotest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/source"
)

// inFolder makes a folder of files the working one.
func inFolder(t testing.TB, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func load(t testing.TB, text string) *File {
	t.Helper()
	inFolder(t, map[string]string{"a.test.yaml": text})
	f, err := Load("a.test.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestFind(t *testing.T) {
	inFolder(t, map[string]string{"b.test.yaml": "", "a/c.test.yml": "", "a.test.yaml": "", "a/process.yaml": "", ".git/d.test.yaml": ""})
	if err := os.Symlink("a", "link"); err != nil {
		t.Skip(err)
	}
	for path, want := range map[string][]string{
		".":              {"a.test.yaml", "a/c.test.yml", "b.test.yaml"},
		"link":           {"link/c.test.yml"},
		".git":           {".git/d.test.yaml"},
		"a/process.yaml": {"a/process.yaml"},
	} {
		got, err := Find(path)
		if err != nil || !slices.EqualFunc(got, want, func(a, b string) bool { return filepath.ToSlash(a) == b }) {
			t.Errorf("Find(%q) = %q, %v; want %q", path, got, err, want)
		}
	}
	if _, err := Find("absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent path gave %v", err)
	}
}

func TestLoadReportsBothFiles(t *testing.T) {
	inFolder(t, map[string]string{
		"p.yaml":            "segno: 1\nprocess: p\ndo: [nothing]\n",
		"tests/a.test.yaml": "process: ../p.yaml\ntests: [expect: {status: done}]\n",
	})
	_, err := Load("tests/a.test.yaml")
	mistakes, _ := errors.AsType[source.Errors](err)
	if len(mistakes) != 2 || mistakes[0].Pos.String() != "p.yaml:3:6" || mistakes[1].Pos.String() != "tests/a.test.yaml:2:26" {
		t.Errorf("got %v", err)
	}
}

func TestLoadRefusesWhatIsNoTestFile(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "text", "[1]", "{}", "tests: {", "process: 1\ntests: 2\nalways:"} {
		inFolder(t, map[string]string{"a.test.yaml": text})
		if f, err := Load("a.test.yaml"); f != nil || !errors.As(err, new(source.Errors)) {
			t.Errorf("%q gave %v, %v", text, f, err)
		}
	}
}

func TestFileAsAnEditorSavesIt(t *testing.T) {
	f := load(t, "\ufeffprocess: {segno: 1, process: p, do: [exit]}\r\ntests:\r\n  - expect:\r\n      status: exited\r\n")
	if report := f.Play(t.Context(), f.Tests[0]).Report(); report != "" {
		t.Error(report)
	}
}

func TestLoaderLimits(t *testing.T) {
	inFolder(t, map[string]string{
		"p.yaml":      "segno: 1\nprocess: p\ndo: [empty]\n#" + strings.Repeat("-", 200),
		"a.test.yaml": "process: p.yaml\ntests: [{input: more than ten bytes, expect: {status: completed}}]\n",
	})
	if _, err := (Loader{Files: source.Limits{FileBytes: 100}}).Load("a.test.yaml"); err == nil || !strings.Contains(err.Error(), "p.yaml:1:1: the file is too large") {
		t.Errorf("a process past the limit gave %v", err)
	}
	f, err := Loader{Engine: segno.Limits{MessageBytes: 10}}.Load("a.test.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if report := f.Play(t.Context(), f.Tests[0]).Report(); !strings.Contains(report, "larger than 10 bytes") {
		t.Errorf("an input past the limit gave %q", report)
	}
}

func FuzzLoadAndPlay(f *testing.F) {
	const process = `process:
  segno: 1
  process: p
  partners: {p: }
  do: [{receive: a, createInstance: true}, {invoke: p.b, into: x}, {reply: a, with: "${x}"}, wait: 1h]
`
	f.Add("tests: [{partners: {p.b: [{fault: f, with: 1, takes: 1s}]}, steps: [send: a, advance: 1d], expect: {calls: [{to: p.b, fault: f, with: 1}]}}]")
	f.Add("always: succeeded('p.b') == 1\ntests: [{now: 2031-01-01, steps: [{send: a, instance: 1}, {send: a, with: {$xml: <a/>}}, command: cancel]}]")
	f.Add("tests: [{steps: [send: a, advance: P1M], expect: {output: [1], elapsed: 1h, fault: {name: a}, instances: [{}], replies: a, unconsumed: [a]}}]")
	name := filepath.Join(f.TempDir(), "a.test.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(name, []byte(process+text), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := Load(name)
		if err != nil {
			return
		}
		for _, test := range file.Tests {
			if result := file.Play(t.Context(), test); (result.Report() == "") != (len(result.Failures) == 0) {
				t.Errorf("the report %q does not go with the failures %v", result.Report(), result.Failures)
			}
		}
	})
}
