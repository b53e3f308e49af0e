package decision_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
)

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mistakes(text string) source.Errors {
	_, err := decision.Parse("t.yaml", []byte(text), source.Limits{})
	found, _ := errors.AsType[source.Errors](err)
	return found
}

var marker = regexp.MustCompile(`# error: (.*)$`)

// A line marked "# error: WORDS" has exactly one error, which contains WORDS; "A && B" expects two. No other line has any.
func TestInvalidFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/invalid/*.yaml")
	if len(paths) == 0 {
		t.Fatal("no files")
	}
	for _, path := range paths {
		text := read(t, path)
		found := mistakes(text)
		for i, line := range strings.Split(text, "\n") {
			match := marker.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			for words := range strings.SplitSeq(strings.TrimSpace(match[1]), " && ") {
				at := slices.IndexFunc(found, func(e *source.Error) bool { return e.Pos.Line == i+1 && strings.Contains(e.Message, words) })
				if at < 0 {
					t.Errorf("%s:%d has no error with %q", path, i+1, words)
					continue
				}
				found = slices.Delete(found, at, at+1)
			}
		}
		for _, e := range found {
			t.Errorf("%s: unexpected: %v", path, e)
		}
	}
}

func TestWhatIsNoTableIsRefused(t *testing.T) {
	for _, text := range []string{"", "# nothing", "---\n", "null", "[1]", "{", "segno: 1\ndecision: d"} {
		if len(mistakes(text)) == 0 {
			t.Errorf("%q is not refused", text)
		}
	}
}

func TestAMistakeInAHoleHasItsColumn(t *testing.T) {
	found := mistakes("segno: 1\ndecision: d\ninputs: {n: input}\nrules:\n- {when: {n: '[1..${top})'}, then: 1}")
	if len(found) != 1 || found[0].Pos.String() != "t.yaml:5:21" {
		t.Errorf("got %v", found)
	}
}

func TestLimits(t *testing.T) {
	for words, text := range map[string]string{
		"a million values": "constants: {xs: '${1..100000}'}\ninputs: {n: input}\nrules:\n" +
			strings.Repeat("- {when: {n: '${xs}'}, then: 1}\n", 10) + "- {when: {n: 1}, then: 1}",
		"16 MiB": "constants: {a: '${repeat(\"x\", 1000000)}', b: '${map(1..20, a)}'}\nrules: [then: 1]",
	} {
		if found := mistakes("segno: 1\ndecision: d\nhitPolicy: collect\n" + text); len(found) != 1 || !strings.Contains(found[0].Message, words) {
			t.Errorf("%s: got %v", words, found)
		}
	}
}

func TestIs(t *testing.T) {
	for text, want := range map[string]bool{
		"decision: d": true, "{name: d, rules: []}": true,
		"{decision: d.yaml, tests: []}": false, "{process: p, rules: []}": false, "[decision]": false, "": false,
	} {
		if got := decision.Is(source.Read("t.yaml", []byte(text), source.Limits{}).Root); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestEditorSchema(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(decision.JSONSchema()))
	compiler := jsonschema.NewCompiler()
	if err := errors.Join(err, compiler.AddResource("mem:///table.json", document)); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("mem:///table.json")
	good := read(t, "testdata/approval.yaml")
	for _, change := range [][2]string{
		{"", ""}, {"hitPolicy: first", "hitPolicy: last"}, {"default:", "otherwise:"}, {"and:", "also:"},
		{"    then: {by: nobody}\n", ""}, {"[travel, café]", "[]"}, {"[travel, café]", "{a: 1}"}, {"segno: 1", "segno: 2"},
	} {
		text := strings.Replace(good, change[0], change[1], 1)
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		want := text == good
		if bySchema, byParser := schema.Validate(value) == nil, mistakes(text) == nil; bySchema != want || byParser != want {
			t.Errorf("%q: the schema accepts it: %v; the parser: %v", change, bySchema, byParser)
		}
	}
}

func TestAnUnquotedRangeAsksForQuotes(t *testing.T) {
	for _, cell := range []string{"[100..500)", "]100..500[", "]100..500]", "[2030-01-01..2030-02-01)", "[${a}..5)"} {
		for _, rule := range []string{"- when: {n: %s}\n  then: 1", "- {when: {n: %s, m: [a]}, then: 1}", "- when:\n    n: %s\n  then: 1", "- then: 1\n  when:\n    n: %s"} {
			text := "segno: 1\ndecision: d\nconstants: {a: 1}\ninputs: {n: input.n, m: input.m}\nrules:\n" + strings.Replace(rule, "%s", cell, 1)
			found := mistakes(text)
			if len(found) == 0 || !strings.Contains(found[0].Message+found[0].Suggestion, "quotes") || !strings.Contains(found[0].SourceLine, cell) {
				t.Errorf("%q with %s: got %v", rule, cell, found)
			}
		}
	}
	if found := mistakes("segno: 1\ndecision: d\ninputs: {n: input}\nrules:\n- {when: {n: (1..5]}, then: 1}"); len(found) != 1 || found[0].Pos.Col != 14 {
		t.Errorf("got %v", found)
	}
}
