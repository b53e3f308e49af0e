package analysis_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/segno/segno/bpel/analysis"
	"github.com/segno/segno/bpel/document"
)

// A .txt file in testdata is the inside of a process, after its import of shop.wsdl. These keep its line numbers.
const (
	opening = `<process name="p" targetNamespace="urn:p" xmlns="` + document.Executable + `" xmlns:bpel="` + document.Executable +
		`" xmlns:s="urn:shop" xmlns:e="urn:extension" xmlns:x="http://www.w3.org/2001/XMLSchema">` +
		`<import namespace="urn:shop" location="shop.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>`
	declarations = `<partnerLinks><partnerLink name="client" partnerLinkType="s:link" myRole="shop"/>` +
		`<partnerLink name="seller" partnerLinkType="s:link" partnerRole="shop"/></partnerLinks>` +
		`<variables><variable name="order" messageType="s:order"/><variable name="receipt" messageType="s:receipt"/>` +
		`<variable name="pair" messageType="s:pair"/><variable name="element" element="s:order"/><variable name="n" type="x:int"/></variables>` +
		`<correlationSets><correlationSet name="key" properties="s:id"/></correlationSets>`
	start = `<receive partnerLink="client" operation="tell" variable="order" createInstance="yes"/>`
)

func whole(inside string) string {
	return opening + strings.NewReplacer("DECLARATIONS", declarations, "START", start).Replace(inside) + "</process>"
}

func check(t testing.TB, text string) []analysis.Finding {
	t.Helper()
	p, err := document.Read("p.bpel", []byte(text), func(path string) ([]byte, error) { return os.ReadFile(filepath.Join("testdata", path)) })
	if err != nil {
		t.Fatal(err)
	}
	return analysis.Check(p)
}

func examples(t *testing.T) map[string]string {
	t.Helper()
	files, err := filepath.Glob("testdata/*")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		switch filepath.Ext(file) {
		case ".txt":
			texts[file] = whole(string(data))
		case ".bpel":
			texts[file] = string(data)
		}
	}
	return texts
}

// A mark says which rules its line breaks, warns of, warns of with a fault to raise, or comes near to and keeps.
var mark = regexp.MustCompile(`<!-- (breaks|warns|fails|keeps) ([\d ]+) -->`)

type verdict struct {
	line       int
	verb, rule string
}

func marks(text string) map[verdict]bool {
	all := map[verdict]bool{}
	for i, line := range strings.Split(text, "\n") {
		for _, match := range mark.FindAllStringSubmatch(line, -1) {
			for rule := range strings.FieldsSeq(match[2]) {
				all[verdict{i + 1, match[1], rule}] = true
			}
		}
	}
	return all
}

func verdictOf(f analysis.Finding) verdict {
	v := verdict{f.Pos.Line, "breaks", fmt.Sprint(int(f.Rule))}
	if f.Fault != "" {
		v.verb = "fails"
	} else if f.Warning {
		v.verb = "warns"
	}
	return v
}

func TestExamplesGiveExactlyTheMarkedFindings(t *testing.T) {
	for file, text := range examples(t) {
		want := marks(text)
		missing := maps.Clone(want)
		for _, f := range check(t, text) {
			if delete(missing, verdictOf(f)); !want[verdictOf(f)] || strings.Contains(f.Message, "%!") {
				t.Errorf("%s: unexpected %v: %s", file, verdictOf(f), f.Message)
			}
		}
		for v := range missing {
			if v.verb != "keeps" {
				t.Errorf("%s: missing %v", file, v)
			}
		}
	}
}

func TestEachRuleHasExamplesAndIsDocumented(t *testing.T) {
	broken, kept := map[string]bool{}, map[string]bool{}
	for _, text := range examples(t) {
		for v := range marks(text) {
			kept[v.rule] = kept[v.rule] || v.verb == "keeps"
			broken[v.rule] = broken[v.rule] || v.verb != "keeps"
		}
	}
	page, err := os.ReadFile("../../docs/static-analysis.md")
	if err != nil {
		t.Fatal(err)
	}
	for rule := analysis.Rule(1); rule <= 95; rule++ {
		number, documented := fmt.Sprint(int(rule)), strings.Contains(string(page), "\n| "+rule.String()+" |")
		if rule != 49 && (!broken[number] || !kept[number] || !documented) { // the standard skips 49
			t.Errorf("%s: broken %v, kept %v, documented %v", rule, broken[number], kept[number], documented)
		}
	}
}

func TestFindingsSayWhereAndWhat(t *testing.T) {
	var got []string
	for _, f := range check(t, whole(`
<import namespace="urn:shop" location="clash.xsd" importType="http://www.w3.org/2001/XMLSchema"/>DECLARATIONS<sequence>START
<empty namr="a"/><throw faultName="s:f" faultVariable="lost"/>
<wait><for>bpel:doXslTransform('lost.xsl', $element)</for></wait></sequence>`)) {
		got = append(got, strings.TrimSpace(fmt.Sprint(f.Pos, " ", f.Text(), " ", f.Fault)))
	}
	want := []string{
		"p.bpel:2:1 SA00014: clash.xsd:2:3: the type {urn:shop}Order is already defined, at shop.wsdl:9:7",
		`p.bpel:3:8 <empty> has no attribute "namr"; did you mean "name"?`,
		`p.bpel:3:41 SA00010: no variable "lost" is declared here`,
		`p.bpel:4:7 the stylesheet "lost.xsl" cannot be used: no such file or directory; this raises xsltStylesheetNotFound xsltStylesheetNotFound`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

// No element or attribute can be relied on to be there, or to be in its place.
func TestDamagedExamplesDoNotPanic(t *testing.T) {
	kinds := []string{"scope", "onEvent", "sources", "links", "link", "catch", "compensationHandler", "variables", "from", "joinCondition", "invoke"}
	tag, attribute := regexp.MustCompile(`<(\w+)[ />]`), regexp.MustCompile(` (\w+)="`)
	for _, text := range examples(t) {
		var damaged []string
		for _, name := range distinct(attribute, text) {
			damaged = append(damaged, strings.ReplaceAll(text, " "+name+`="`, " "+name+`_="`))
		}
		for i, name := range distinct(tag, text) {
			damaged = append(damaged, regexp.MustCompile(`(</?)`+name+`\b`).ReplaceAllString(text, "${1}"+kinds[i%len(kinds)]))
		}
		for _, text := range damaged {
			p, err := document.Read("p.bpel", []byte(text), func(path string) ([]byte, error) { return os.ReadFile(filepath.Join("testdata", path)) })
			if err == nil && len(analysis.Check(p)) == 0 {
				t.Errorf("nothing is wrong with %s", text)
			}
		}
	}
}

func distinct(pattern *regexp.Regexp, text string) []string {
	var names []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// chain is a flow of scopes, each linked to the next.
func chain(n int) string {
	var links, scopes strings.Builder
	for i := range n {
		fmt.Fprintf(&links, `<link name="l%d"/>`, i)
		fmt.Fprintf(&scopes, `<scope name="s%d"><assign><targets><target linkName="l%d"/></targets><sources><source linkName="l%d"/></sources>`+
			`<copy><from>$n + 1</from><to variable="n"/></copy></assign></scope>`, i, i, i+1)
	}
	return whole(fmt.Sprintf(`DECLARATIONS<sequence>START<flow><links>%s<link name="l%d"/></links><empty><sources><source linkName="l0"/></sources></empty>`+
		`%s<empty><targets><target linkName="l%d"/></targets></empty></flow></sequence>`, &links, n, &scopes, n))
}

func TestAValidProcessHasNoFindings(t *testing.T) {
	if findings := check(t, chain(50)); len(findings) > 0 {
		t.Error(findings[0].Text())
	}
}

func BenchmarkChain(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		text := chain(n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				check(b, text)
			}
		})
	}
}
