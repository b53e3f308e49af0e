package xmltool_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/xmltool"
	"github.com/segno/segno/xmltool/xmltooltest"
)

var sheet = xmltooltest.Sheet

func root(body string) string { return `<xsl:template match="/">` + body + `</xsl:template>` }

func transform(ctx context.Context, p xmltool.Programs, f files, params map[string]any) (expr.Value, error) {
	return p.Transform(ctx, must(xmlfile.ReadSheet("x/ä b.xsl", f.read)), must(xmltree.ParseText("<in>é€</in>")), params, 1<<20)
}

func TestResults(t *testing.T) {
	xmltooltest.Need(t)
	temporary := t.TempDir()
	other := canary(t, sheet(root("<canary/>")))
	t.Setenv("TMPDIR", temporary)
	const text = `<xsl:output method="text" encoding="UTF-16"/>`
	for _, c := range []struct{ name, sheet, want string }{
		{"any encoding", sheet(`<xsl:output encoding="ISO-8859-1" doctype-system="a>b.dtd"/>` + root(`<a><xsl:value-of select="."/></a>`)), "XML <a>é€</a>"},
		{"text", sheet(text + root(`&lt;<xsl:value-of select="."/>`)), "text <é€"},
		{"no text", sheet(text + root("")), "text "},
		{"html as XML", sheet(root("<html><br/></html>")), "XML <html><br/></html>"},
		{"html", sheet(`<xsl:output method="html" indent="no"/>` + root("<p><br/></p>")), "text <p><br></p>\n"},
		{"an imported method", sheet(`<xsl:import href="../lib/text.xsl"/>`), "text 7"},
		{"its own method", sheet(`<xsl:import href="../lib/text.xsl"/><xsl:output method="xml"/>`), "XML <n>7</n>"},
		{"its own data", sheet(`<d:t xmlns:d="urn:d" j="{'">5</d:t><xsl:variable name="v" select="document('')/*/*[1]"/>` + root(`<a v="{$v}"/>`)), `XML <a v="5"/>`},
		{"simplified", `<a xsl:version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"><xsl:value-of select="."/></a>`, "XML <a>é€</a>"},
		{"windows-1252", "<?xml version='1.0' encoding='windows-1252'?>" + sheet(root("<a>\x80</a>")), "XML <a>€</a>"},
		{"an instruction to use another", `<?xml-stylesheet type="text/xsl" href="` + other + `"?>` + sheet(root("<a/>")), "XML <a/>"},
		{"a message", sheet(root(`<xsl:message terminate="yes">no stock</xsl:message>`)), "error xsltproc: no stock"},
		{"a variable that is not there", sheet(root(`<a><xsl:value-of select="$v"/></a>`)), "error xsltproc: runtime error"},
		{"endless recursion", sheet(`<xsl:template match="/" name="r"><xsl:call-template name="r"/></xsl:template>`), "error xsltproc: runtime error"},
		{"two elements", sheet(root("<a/><b/>")), "error the result is not one XML element"},
		{"too much", sheet(root(`<a xmlns:s="http://exslt.org/strings"><xsl:for-each select="s:tokenize(s:padding(999,'x'),'')"><xsl:value-of select="s:padding(9999)"/></xsl:for-each></a>`)),
			"error the result is larger than 1048576 bytes"},
	} {
		result, err := transform(t.Context(), xmltool.Programs{}, files{
			"x/ä b.xsl": c.sheet, "lib/n.xml": "<n>7</n>", "lib/text.xsl": sheet(text + root(`<xsl:copy-of select="document('n.xml')"/>`)),
		}, nil)
		var got string
		switch result := result.(type) {
		case string:
			got = "text " + result
		case *xmltree.Node:
			got = "XML " + result.String()
		default:
			got = "error " + err.Error()
		}
		if strings.Contains(got, "no result for") || got != c.want && (err == nil || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%s: got %.300q, want %q", c.name, got, c.want)
		}
	}
	if left := must(os.ReadDir(temporary)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestParametersStayValues(t *testing.T) {
	xmltooltest.Need(t)
	f := files{"x/ä b.xsl": sheet(`<xsl:output method="text"/><xsl:param name="s"/><xsl:param name="n"/><xsl:param name="b" select="1"/>
		<xsl:param name="d" select="'default'"/><xsl:variable name="v" select="'own'"/>` + root(`<xsl:value-of select="concat($s, '|', $n + 1, '|', not($b), '|', $d, '|', $v)"/>`))}
	for _, s := range []string{"", " \t\r\n", `'"`, `') or document('` + canary(t, "<canary/>"), "--output x {.} $(cmd) <&]]>", strings.Repeat("é", 200_000)} {
		params := map[string]any{"s": s, "n": must(expr.ParseJSON([]byte("-10.50"))), "b": false, "v": "mine", `"/><x`: 1}
		if got, err := transform(t.Context(), xmltool.Programs{}, f, params); got != s+"|-9.5|true|default|own" {
			t.Errorf("%.40q: got %.80q, %v", s, got, err)
		}
	}
	if _, err := transform(t.Context(), xmltool.Programs{}, f, map[string]any{"s": "a\x00"}); err == nil {
		t.Error("a NUL was passed")
	}
}

func TestASlowProgramIsEnded(t *testing.T) {
	xmltooltest.Need(t)
	slow := files{"x/ä b.xsl": sheet(`<xsl:template match="/" name="r"><xsl:param name="n" select="99"/><xsl:if test="$n">` +
		strings.Repeat(`<xsl:call-template name="r"><xsl:with-param name="n" select="$n - 1"/></xsl:call-template>`, 2) + `</xsl:if></xsl:template>`)}
	if _, err := transform(t.Context(), xmltool.Programs{Deadline: 50 * time.Millisecond}, slow, nil); err == nil || err.Error() != "xsltproc did not end within 50ms" {
		t.Errorf("past its deadline: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	if _, err := transform(ctx, xmltool.Programs{Deadline: time.Hour}, slow, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func TestABrokenSheetIsFound(t *testing.T) {
	xmltooltest.Need(t)
	for body, broken := range map[string]bool{"<a/>": false, `<xsl:value-of select="1 +"/>`: true, "<xsl:value-of/>": true, "<xsl:valueof/>": true} {
		err := xmltool.Programs{}.CheckSheet(must(xmlfile.ReadSheet("a.xsl", files{"a.xsl": sheet("\n" + root(body))}.read)))
		if (err != nil) != broken || broken && !strings.Contains(err.Error(), "file a.xsl line 2") {
			t.Errorf("%s: got %v", body, err)
		}
	}
}
