package dsl_test

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/xmltool/xmltooltest"
)

func withXMLFiles(yaml string) (*dsl.Process, error) {
	files := map[string]string{
		"s.xsl": xmltooltest.Sheet(`<xsl:include href="lib/t.xsl"/>`), "lib/t.xsl": xmltooltest.Sheet(`<xsl:variable name="v" select="document('d.xml')"/>`),
		"lib/d.xml": "<d/>", "a.xsd": xmltooltest.Schema(`<xs:include schemaLocation="lib/b.xsd"/>`), "lib/b.xsd": xmltooltest.Schema(""),
	}
	return dsl.Parse("p.yaml", []byte(strings.ReplaceAll("segno: 1\nprocess: p\n"+yaml, "X()", "xslt(1, 's.xsl')")), dsl.Options{ReadFile: func(path string) ([]byte, error) {
		if text, ok := files[path]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}})
}

func TestContractsArePartOfTheVersion(t *testing.T) {
	p, err := withXMLFiles(`partners: {p: }
operations: {p.a: {schema: a.xsd}, p.a.response: {schema: true}, p.b: {schema: a.xsd}}
do: [receive: p.a, invoke: p.a, {invoke: p.b, with: "${X()}"}]`)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := slices.Sorted(maps.Keys(p.Files)), []string{"a.xsd", "lib/b.xsd", "lib/d.xml", "lib/t.xsl", "s.xsl"}; !slices.Equal(got, want) {
		t.Errorf("the files are %v, want %v", got, want)
	}
	if answers := p.Partners["p"].Answers; len(p.Operations) != 1 || p.Operations["p.a"].Schema.XSD == nil || answers["a"].XSD != nil || answers["b"].XSD == nil {
		t.Errorf("the operations are %v, and the answers %v", p.Operations, answers)
	}
}

func TestMistakesInContracts(t *testing.T) {
	const here, invoke = "xslt() cannot be used here", "partners: {p: }\ndo: [invoke: p.reserve]\n"
	for yaml, want := range map[string]string{
		"do: []\nconstants: {a: \"${X()}\"}":                                                                                     here,
		"do: [receive: a]\noperations: {a: {when: \"X()\"}}":                                                                     here,
		"do: [receive: a]\noperations: {a: {id: \"X()\"}}":                                                                       here,
		"do: [receive: a]\ncorrelationSets: {s: {a: \"X()\"}}":                                                                   here,
		"do: []\nfaultHandlers: [{catch: a, when: \"X()\", do: []}]":                                                             here,
		"do: [{scope: , do: [], retry: {attempts: \"${X()}\"}}]":                                                                 here,
		"do: []\neventHandlers: [{onAlarm: \"${X()}\", do: []}]":                                                                 here,
		"do: []\npartners: {p: {mock: {a: [reply: \"${X()}\"]}}}":                                                                here,
		"language: xpath\ndo: [wait: \"${X()}\"]":                                                                                here,
		"do:\n- log: ${xpath(input, \"X()\")}":                                                                                   here,
		"do:\n- log: ${xslt(input, input)}":                                                                                      "p.yaml:4:10: the second argument",
		"do:\n- log: ${xslt(input, '/s.xsl')}":                                                                                   "not a relative path",
		"do:\n- log: ${xslt(input, 'no.xsl')}":                                                                                   "no.xsl does not exist",
		"language: xpath\ndo:\n- log: ${xslt($input, $input)}":                                                                   "p.yaml:5:10: the second argument",
		"language: xpath\ndo:\n- log: ${xslt($input, 's.xsl', 'a')}":                                                             "a name and a value",
		invoke + "operations: {p.reserv: {schema: true}}":                                                                        `did you mean "reserve"`,
		invoke + "operations: {q.reserve: {schema: true}}":                                                                       `unknown partner "q"`,
		invoke + "operations: {p.reserve: {schema: true, hold: 1h}}":                                                             "can have only a schema",
		invoke + "operations: {p.reserve: {schema: no.xsd}}":                                                                     "no.xsd does not exist",
		invoke + "operations: {p.reserve: {schema: true}, p.reserve.response: {schema: true}}":                                   "has a schema already",
		"variables: {v: \"${X()}\"}\ncorrelationSets: {s: {a: message}}\ndo: [{receive: a, createInstance: true, correlate: s}]": "before it holds its key",
	} {
		if _, err := withXMLFiles(yaml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", yaml, err, want)
		}
	}
}

func TestAStartMayWaitForAStylesheetIfNoMessageCanTell(t *testing.T) {
	const head = "sharedKeys: true\nvariables: {v: \"${X()}\"}\ncorrelationSets: {s: {a: message, b: message}}\n"
	const start = "{receive: a, createInstance: true, correlate: s}"
	for yaml, allowed := range map[string]bool{
		"do: [" + start + ", {receive: b, correlate: s}]":                                        true,
		"do: [" + start + ", {receive: b, correlate: s}, reply: b]\noperations: {b: {hold: 1m}}": true,
		"do: [" + start + ", {receive: b, correlate: s}, reply: b]":                              false,
		"do: [" + start + ", {receive: a, correlate: s}]":                                        false,
		"do: [flow: [" + start + ", {receive: b, createInstance: true, correlate: s}]]":          false,
	} {
		if _, err := withXMLFiles(head + yaml); allowed != (err == nil) || err != nil && !strings.Contains(err.Error(), "before it holds its key") {
			t.Errorf("%s\ngot %v", yaml, err)
		}
	}
}
