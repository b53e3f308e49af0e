package xmlfile_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/xmltool/xmltooltest"
)

func TestNothingLeadsToAnotherFile(t *testing.T) {
	canary := filepath.ToSlash(filepath.Join(t.TempDir(), "canary.xml"))
	if err := os.WriteFile(canary, []byte("<canary/>"), 0o600); err != nil {
		t.Fatal(err)
	}
	sheet, schema := xmltooltest.Sheet, xmltooltest.Schema
	in := func(body string) string { return sheet(`<xsl:template match="/">` + body + `</xsl:template>`) }
	selecting := func(expression string) string {
		return in(`<xsl:copy-of xmlns:d="http://exslt.org/dynamic" xmlns:s="http://icl.com/saxon" select="` + expression + `"/>`)
	}
	const absolute, computed = "not a relative path", "must have one argument"
	for text, want := range map[string]string{
		schema(`<xs:include schemaLocation="CANARY"/>`):                            absolute,
		schema(`<xs:import schemaLocation="file://CANARY"/>`):                      absolute,
		schema(`<xs:redefine schemaLocation="CANARY"/>`):                           absolute,
		schema(`<xs:include xmlns:o="urn:o" o:schemaLocation="CANARY"/>`):          absolute,
		schema(`<xs:include schemaLocation=" CANARY"/>`):                           "not a plain path",
		schema(`<xs:include schemaLocation="%2e%2e/a.xsd"/>`):                      "not a plain path",
		schema(`<xs:include schemaLocation="a.xsd?x"/>`):                           "not a plain path",
		schema(`<xs:include xml:base="CANARY" schemaLocation="a.xsd"/>`):           "xml:base",
		schema(`<xs:include schemaLocation="data.xml"/>`):                          "not an XML Schema",
		`<!DOCTYPE a [<!ENTITY e SYSTEM "CANARY">]>` + schema("&e;"):               "DTD",
		`<!DOCTYPE a SYSTEM "CANARY">` + in(""):                                    "DTD",
		sheet(`<xsl:import href="CANARY"/>`):                                       absolute,
		sheet(`<xsl:include href="file:CANARY"/>`):                                 absolute,
		sheet(`<xsl:include href="inner.xsl"/>`):                                   "inner.xsl: in the select of <xsl:copy-of>",
		sheet(`<xsl:key name="k" match="a" use="document(.)"/>`):                   computed,
		sheet(`<xsl:template match="a[document(.)]"/>`):                            computed,
		in(`<xsl:number count="a[document(.)]"/>`):                                 computed,
		in(`<xsl:if test="document(.)"/>`):                                         computed,
		in(`<a b="{{ {'}'} {document('CANARY')}"/>`):                               absolute,
		in(`<xsl:element name="{document(.)}"/>`):                                  computed,
		in(`<i:include xmlns:i="http://www.w3.org/2001/XInclude" href="CANARY"/>`): "XInclude",
		in(`<xsl:document href="CANARY"/>`):                                        "not allowed",
		in(`<e:document xmlns:e="http://exslt.org/common" href="CANARY"/>`):        "not allowed",
		in(`<s:output xmlns:s="http://icl.com/saxon" href="CANARY"/>`):             "not allowed",
		selecting(`document ( 'CANARY' )`):                                         absolute,
		selecting(`&#100;ocument('CANARY')`):                                       absolute,
		selecting(`document(concat('data', '.xml'))`):                              computed,
		selecting(`document(('data.xml'))`):                                        computed,
		selecting(`document('data.xml', .)`):                                       computed,
		selecting(`document('data.xml#x')`):                                        "not a plain path",
		selecting(`document('entity.xml')`):                                        "DTD",
		selecting(`document('missing.xml')`):                                       "does not exist",
		selecting(`a[0 ordocument('CANARY')]`):                                     "operator is missing",
		selecting(`d:evaluate(.)`):                                                 "not allowed",
		selecting(`d:map(., .)`):                                                   "not allowed",
		selecting(`s:eval(s:expression(.))`):                                       "not allowed",
		sheet(`<f:function xmlns:f="http://exslt.org/functions" name="f:f"><f:result select="document(.)"/></f:function>`): computed,

		selecting(`document('data.xml')/document | document('')/*['document(.)']`):  "",
		in(`<document href="CANARY" a="{{document(.)}}">document(.)</document>`):    "",
		schema(`<xs:include schemaLocation="main"/><xs:import namespace="urn:a"/>`): "",
	} {
		files := map[string]string{"main": text, "data.xml": "<a/>", "inner.xsl": selecting("document(.)"), "entity.xml": `<!DOCTYPE a SYSTEM "CANARY"><a/>`}
		read := func(path string) ([]byte, error) {
			if text, ok := files[path]; ok {
				return []byte(strings.ReplaceAll(text, "CANARY", canary)), nil
			}
			if strings.Contains(path, "canary") {
				t.Errorf("%s: the canary was asked for", text)
			}
			return nil, fs.ErrNotExist
		}
		_, err := xmlfile.ReadSheet("main", read)
		if strings.Contains(text, "xs:schema") {
			_, err = xmlfile.ReadSchema("main", read)
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
