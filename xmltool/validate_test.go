package xmltool_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/xmltool"
	"github.com/segno/segno/xmltool/xmltooltest"
)

type files map[string]string

func (f files) read(path string) ([]byte, error) {
	if text, ok := f[path]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func canary(t *testing.T, content string) string {
	name := filepath.Join(t.TempDir(), "canary.xml")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

var orderSchema = files{
	"xsd/my order.xsd": "\uFEFF<?xml version='1.0' encoding='UTF-8'?>\r\n" + xmltooltest.Schema(`
		<xs:include schemaLocation="../../shared/line%20type.xsd"/>
		<xs:element name="order"><xs:complexType><xs:sequence>
			<xs:element name="note" minOccurs="0"><xs:simpleType><xs:restriction base="xs:string"><xs:length value="3"/></xs:restriction></xs:simpleType></xs:element>
			<xs:element name="line" type="line" maxOccurs="unbounded"/>
		</xs:sequence></xs:complexType></xs:element>`),
	"../shared/line type.xsd": `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:u="urn:unit">
		<xs:import namespace="urn:unit" schemaLocation="unit.xsd"/>
		<xs:complexType name="line"><xs:sequence><xs:element name="qty" type="xs:int"/></xs:sequence>
			<xs:attribute name="n" type="xs:int"/><xs:attribute ref="u:size"/></xs:complexType></xs:schema>`,
	"../shared/unit.xsd": `<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:unit"><attribute name="size" type="int"/></schema>`,
}

func TestViolationsHaveTheirPaths(t *testing.T) {
	xmltooltest.Need(t)
	schema := must(xmlfile.ReadSchema("xsd/my order.xsd", orderSchema.read))
	if err := (xmltool.Programs{}).CheckSchema(schema); err != nil {
		t.Fatal(err)
	}
	const line, notInt = "<line><qty>1</qty></line>", "'x' is not a valid value of the atomic type 'xs:int'"
	const bad = "<line>\n<qty>x</qty></line>"
	hint := canary(t, xmltooltest.Schema(`<xs:element name="canary"/>`))
	for _, c := range []struct{ document, want string }{
		{"<order><note>a\nb</note><!-- <x>\n --><?p <y>\n?>" + line + "</order>", ""},
		{"<order>\n" + line + bad + "</order>", "/order/line[2]/qty: " + notInt},
		{`<order><line n="x"><qty>1</qty></line></order>`, "/order/line/@n: " + notInt},
		{`<order xmlns:p="urn:unit"><line p:size="x"><qty>1</qty></line></order>`, "/order/line/@p:size: " + notInt},
		{"<order><line/>" + line + "</order>", "/order/line[1]: Missing child element(s). Expected is ( qty )"},
		{"<order>" + strings.Repeat(bad, 9) + "</order>",
			"/order/line[1]/qty: " + notInt + "; /order/line[2]/qty: " + notInt + "; /order/line[3]/qty: " + notInt + "; and more"},
		{"<order>" + strings.Repeat(line, 40_000) + bad + line + "</order>", "/order/line[40001]/qty: " + notInt},
		{`<canary xmlns:i="http://www.w3.org/2001/XMLSchema-instance" i:noNamespaceSchemaLocation="` + hint + `"/>`,
			"/canary: No matching global declaration available for the validation root"},
	} {
		err := xmltool.Programs{}.Validate(t.Context(), schema, must(xmltree.ParseText(c.document)))
		if got, _ := errors.AsType[xmltool.Violations](err); got.Error() != c.want || (err == nil) != (c.want == "") {
			t.Errorf("%.80s: got %v, want %q", c.document, err, c.want)
		}
	}
}

func TestABrokenSchemaIsFoundInItsFileAndLine(t *testing.T) {
	xmltooltest.Need(t)
	schema := must(xmlfile.ReadSchema("a.xsd", files{"a.xsd": "<?xml version='1.0'\n?>\n" + xmltooltest.Schema(`<xs:element name="a" type="b"/>`)}.read))
	if err := (xmltool.Programs{}).CheckSchema(schema); err == nil || !strings.HasPrefix(err.Error(), "xmllint: a.xsd:3: ") {
		t.Errorf("got %v", err)
	}
}

// standIn puts a shell script in the place of xmllint.
func standIn(t *testing.T, script string) {
	if _, err := os.Stat("/bin/sh"); err != nil {
		t.Skip("there is no /bin/sh")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "xmllint"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
}

func TestAFailingProgramGivesNoVerdict(t *testing.T) {
	schema, document := must(xmlfile.ReadSchema("xsd/my order.xsd", orderSchema.read)), must(xmltree.ParseText("<order/>"))
	t.Setenv("CANARY", "secret")
	for script, want := range map[string]string{
		"exit 3":     "xmllint: exit status 3",
		"kill -9 $$": "xmllint failed: signal: killed",
		`echo "[$CANARY] [${XML_CATALOG_FILES-unset}]" >&2; exit 1`: "xmllint: [] []",
	} {
		standIn(t, script)
		err := xmltool.Programs{}.Validate(t.Context(), schema, document)
		if _, verdict := errors.AsType[xmltool.Violations](err); verdict || err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", script, err, want)
		}
	}
	t.Setenv("PATH", t.TempDir())
	if err := (xmltool.Programs{}).Validate(t.Context(), schema, document); !errors.Is(err, xmltool.ErrCannotRun) {
		t.Errorf("with no program: got %v", err)
	}
}
