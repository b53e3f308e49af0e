package graph

import (
	"bytes"
	"encoding/xml"
	"flag"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
)

var update = flag.Bool("update", false, "draw docs/images/order.svg anew")

func TestThePictureInTheDocsIsCurrent(t *testing.T) {
	const picture = "../docs/images/order.svg"
	want := SVG(processIn(t, "../samples/order-payment/order-payment.yaml"))
	if *update {
		if err := os.WriteFile(picture, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(picture); !bytes.Equal(got, want) {
		t.Errorf("%s is out of date (%v); run go test ./graph -run Picture -update", picture, err)
	}
}

type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []element  `xml:",any"`
}

func (e element) attribute(name string) string {
	for _, a := range e.Attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// elements parses a picture, which must have nothing that a strict content security policy refuses.
func elements(t *testing.T, svg []byte) []element {
	t.Helper()
	all := make([]element, 1)
	if err := xml.Unmarshal(svg, &all[0]); err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(all); i++ {
		e := all[i]
		if !slices.Contains([]string{"svg", "g", "title", "rect", "circle", "path", "text", "tspan"}, e.XMLName.Local) {
			t.Errorf("there is a <%s>", e.XMLName.Local)
		}
		for _, a := range e.Attributes {
			if name := a.Name.Local; name == "style" || name == "href" || name == "id" || strings.HasPrefix(name, "on") {
				t.Errorf("<%s> has the attribute %s", e.XMLName.Local, name)
			}
		}
		all = append(all, e.Children...)
	}
	return all
}

func TestAPageCanFindEachActivity(t *testing.T) {
	eachProcess(t, 30, func(t *testing.T, p *dsl.Process) {
		svg := SVG(p)
		if !bytes.Equal(svg, SVG(p)) {
			t.Error("two drawings differ")
		}
		found := map[string]int{}
		for _, e := range elements(t, svg) {
			found[e.attribute("data-activity")]++
			found[e.attribute("data-scope")]++
			if e.attribute("data-activity") != "" &&
				(e.attribute("aria-label") == "" || e.attribute("data-x") == "" || !strings.HasPrefix(e.attribute("class"), "activity kind-")) {
				t.Errorf("a group has only %v", e.Attributes)
			}
		}
		for _, a := range p.Activities {
			_, sequence := a.Kind.(*dsl.Sequence)
			if n := found[strconv.Itoa(a.ID)]; n > 1 || n == 0 && !sequence {
				t.Errorf("%s on line %d has %d groups", a.Label, a.Pos.Line, n)
			}
		}
	})
}

func TestTextStaysText(t *testing.T) {
	p := parse(t, `{segno: 1, process: p, do: [{log: "</text><script>\"&\x01\u202E", description: "' onload='x"}]}`)
	var shown, names []string
	for _, e := range elements(t, SVG(p)) {
		if e.XMLName.Local == "tspan" {
			shown = append(shown, e.Text)
		}
		names = append(names, e.attribute("aria-label"))
	}
	if !strings.Contains(strings.Join(shown, ""), `</text><script>"&`) || !slices.Contains(names, `log </text><script>"& · ' onload='x`) {
		t.Errorf("it shows %q, and has the names %q", shown, names)
	}
}

func TestAComputedLogShowsWhatIsWritten(t *testing.T) {
	p := parse(t, `{segno: 1, process: p, do: [{log: "got ${1}"}]}`)
	if svg := SVG(p); !bytes.Contains(svg, []byte(">got ${1}<")) {
		t.Errorf("got %s", svg)
	}
}

func TestTextIsWrappedAndThenCut(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{" short\n text ", "short text"},
		{"some words that wrap", "some words|that wrap"},
		{"accounts.addShipping", "accounts.|addShipping"},
		{strings.Repeat("W", 100), "WWWWWWWW|WWWWWWW…"},
		{strings.Repeat("予", 100), "予予予予予予予|予予予予予予…"},
	} {
		got := nameFont.set(c.text, 100, 2)
		if strings.Join(got.lines, "|") != c.want || got.w > 100 || (got.whole == c.text) != strings.HasSuffix(c.want, "…") {
			t.Errorf("%q gives %q, %d wide, with the title %q; want %q", c.text, got.lines, got.w, got.whole, c.want)
		}
	}
}
