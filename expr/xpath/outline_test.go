package xpath_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/segno/segno/expr/xpath"
)

// sketch writes an outline by way of its spans.
func sketch(text string, o *xpath.Outline) string {
	var all []string
	for _, m := range append(o.Variables, o.Names...) {
		all = append(all, m.Name+"="+text[m.Start:m.End])
	}
	for _, call := range o.Calls {
		line := text[call.Start:call.End]
		for _, a := range call.Arguments {
			if line += "<" + text[a.Start:a.End] + ">"; a.Literal != nil {
				line += *a.Literal
			}
		}
		all = append(all, line)
	}
	for _, p := range o.Paths {
		all = append(all, fmt.Sprint(p))
	}
	for _, call := range o.ContextCalls {
		all = append(all, "context "+call.Name)
	}
	return strings.Join(all, "; ")
}

func TestInspect(t *testing.T) {
	for text, want := range map[string]string{
		`$m.part/p:a[b = /c]//p:*`:    "m.part=$m.part; p:a=p:a; p:*=p:*",
		`p:f( 'a,b' , g:h(), ('c') )`: "p:f( 'a,b' , g:h(), ('c') )<'a,b'>a,b<g:h()><('c')>; g:h()",
		`a/b | //c`:                   "{0 false}; {6 true}",
		`* * -@x div (text())`:        "{0 false}; {5 false}; {13 false}",
		`child::a or ..`:              "{0 false}; {12 false}",
		`name() = $v[last()]`:         "v=$v; name(); last(); context name",
		`count(.)`:                    "count(.)<.>; {6 false}",
	} {
		o, err := xpath.Inspect(text)
		if got := sketch(text, o); err != nil || got != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "1 +", "f(1)", "not()", "a]", "p:f(,)", "'open"} {
		if _, err := xpath.Inspect(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
