package docs_test

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
	"github.com/segno/segno/interp"
)

// TestResults evaluates each cell that stands before a column headed "result". Its own header says what it is.
func TestResults(t *testing.T) {
	spec := readPage(t, "spec.md")
	process := exampleProcess(t, spec)
	evaluated := map[string]bool{}
	for _, r := range spec.rows() {
		i := slices.Index(r.header, "result")
		if i < 1 || i >= len(r.cells) {
			continue
		}
		kind, text := r.header[i-1], strings.Trim(r.cells[i-1], "`")
		evaluated[kind] = true
		if got := shown(evaluate(process, kind, text)); got != r.cells[i] {
			t.Errorf("%s: %s gives %s, not %s", spec.at(r.line), text, got, r.cells[i])
		}
	}
	if kinds, want := slices.Sorted(maps.Keys(evaluated)), []string{"XPath", "expression", "value"}; !slices.Equal(kinds, want) {
		t.Errorf("found the results of %q, want those of %q", kinds, want)
	}
}

func exampleProcess(t *testing.T, spec *page) *segno.Process {
	i := slices.IndexFunc(spec.blocks, func(b block) bool { return b.fileName() == "examples.yaml" })
	if i < 0 {
		t.Fatal("spec.md has no examples.yaml")
	}
	process, err := segno.Parse("examples.yaml", []byte(spec.blocks[i].text))
	if err != nil {
		t.Fatal(err)
	}
	return process
}

func evaluate(p *segno.Process, kind, text string) (expr.Value, error) {
	context := &expr.Context{Namespaces: p.Namespaces, Zone: p.Zone, Declared: func(name string) bool { return p.Constants[name] != nil }}
	env := expr.Variables{Values: p.Constants, Time: time.Date(2030, time.March, 30, 12, 0, 0, 0, time.UTC).In(p.Zone)}
	if kind == "XPath" {
		context.Language = expr.LanguageXPath
	}
	if kind != "value" {
		text = "${" + text + "}"
	}
	template, err := expr.CompileText(text, context)
	if err != nil {
		return nil, err
	}
	return template.Eval(env)
}

// shown writes an outcome as the tables do.
func shown(value expr.Value, err error) string {
	if fault, ok := errors.AsType[*expr.Fault](err); ok {
		return "fault `" + fault.Name + "`"
	}
	if err != nil {
		return "the error " + err.Error()
	}
	if element, ok := value.(*xmltree.Node); ok {
		return "`" + element.String() + "`"
	}
	return "`" + string(expr.JSON(value)) + "`"
}

func TestSpecIsComplete(t *testing.T) {
	spec := readPage(t, "spec.md")
	var commands []string
	for _, command := range interp.Commands {
		commands = append(commands, string(command))
	}
	for _, c := range []struct {
		what     string
		names    []string
		sections []string
	}{
		{"key", schemaKeys(t), []string{"2.", "6.", "7.", "8.", "9.", "10.", "11.", "19."}},
		{"function", choices(t, "unknown()"), []string{"4.4", "5.3"}},
		{"method", choices(t, "now().Unknown()"), []string{"4.5"}},
		{"XPath function", xpath.CoreFunctions(), []string{"5.3"}},
		{"command", commands, []string{"13."}},
		{"fault", append(faults(t), correlation.Duplicate, correlation.NoInstance, decision.NoMatchingRule, decision.AmbiguousDecision), []string{"14."}},
	} {
		if len(c.names) == 0 {
			t.Errorf("found no %s to look for", c.what)
		}
		written := spec.codeWords(c.sections)
		for _, name := range c.names {
			if !written[name] {
				t.Errorf("spec.md does not have the %s %s in section %s", c.what, name, strings.Join(c.sections, " or "))
			}
		}
	}
}

var word = regexp.MustCompile(`[\w-]+`)

// codeWords returns the words that are written as code in the prose of the sections whose numbers start so.
func (p *page) codeWords(sections []string) map[string]bool {
	words := map[string]bool{}
	inside := false
	for _, l := range p.prose {
		if match := heading.FindStringSubmatch(l.text); match != nil {
			inside = slices.ContainsFunc(sections, func(number string) bool { return strings.HasPrefix(match[1], number) })
		}
		if inside {
			for _, w := range word.FindAllString(strings.Join(codeSpan.FindAllString(l.text, -1), " "), -1) {
				words[w] = true
			}
		}
	}
	return words
}

func schemaKeys(t *testing.T) []string {
	var schema any
	if err := json.Unmarshal(dsl.JSONSchema(), &schema); err != nil {
		t.Fatal(err)
	}
	return slices.Compact(slices.Sorted(slices.Values(propertiesIn(schema))))
}

func propertiesIn(schema any) (keys []string) {
	switch schema := schema.(type) {
	case []any:
		for _, part := range schema {
			keys = append(keys, propertiesIn(part)...)
		}
	case map[string]any:
		properties, _ := schema["properties"].(map[string]any)
		keys = slices.AppendSeq(propertiesIn(slices.Collect(maps.Values(schema))), maps.Keys(properties))
	}
	return keys
}

// choices returns all the names that the compiler would have taken in place of an unknown one.
func choices(t *testing.T, text string) []string {
	_, err := expr.Compile(text, nil)
	mistakes, ok := errors.AsType[expr.CompileErrors](err)
	if !ok {
		t.Fatalf("%s: got %v, want an unknown name", text, err)
	}
	return mistakes[0].Choices
}

// faults reads the constants from their source, as a program cannot list them.
func faults(t *testing.T) (names []string) {
	file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, "expr", "fault.go"), nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, declaration := range file.Decls {
		if constants, ok := declaration.(*ast.GenDecl); ok && constants.Tok == token.CONST {
			for _, constant := range constants.Specs {
				name, err := strconv.Unquote(constant.(*ast.ValueSpec).Values[0].(*ast.BasicLit).Value)
				if err != nil {
					t.Fatal(err)
				}
				names = append(names, name)
			}
		}
	}
	return names
}
