package expr

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestXMLTemplate(t *testing.T) {
	env, c := xpathWorld(t, LanguageExpr)
	for text, want := range map[string]string{
		`<a k="${markup}">${markup}</a>`:              `<a k="&lt;b a=&quot;1&quot;&gt;&amp;'">&lt;b a="1"&gt;&amp;'</a>`,
		`<a k="${i < 3 && true ? "y" : 'n'}"/>`:       `<a k="y"/>`,
		`<a k="${"1\n2"}">${"\r"}</a>`:                `<a k="1&#10;2">&#13;</a>`,
		`<a>$${i} ${i}${i}<![CDATA[<${long}]]></a>`:   `<a>${i} 22&lt;12345678901234567890.10</a>`,
		`<a>${"$" + "{i}"}</a>`:                       `<a>${i}</a>`,
		`<a k="${plain}">(${plain})</a>`:              `<a k="y">(<p a="1">y<q/></p>)</a>`,
		`<a xmlns="u">${plain}<b/></a>`:               `<a xmlns="u"><p xmlns="" a="1">y<q/></p><b/></a>`,
		`<a xmlns:t="u">${xpathAll(doc, "x:*")}</a>`:  `<a xmlns:t="u"><t:box xmlns:t="urn:t"><in>x</in></t:box></a>`,
		`<a>${[i, xpathNode(plain, "q"), "<"]}</a>`:   `<a>2<q/>&lt;</a>`,
		`<a k="${empty}">${empty}</a>`:                `<a k="[]"/>`,
		`<a>${amounts} ${none}</a>`:                   `<a>[1,"2"] null</a>`,
		`<a><x:b>${i}</x:b></a>`:                      `<a xmlns:x="urn:t"><x:b>2</x:b></a>`,
		"<a>\U0010FFFF&#x10FFFE;&#1114109;${i}</a>":   "<a>\U0010FFFF\U0010FFFE\U0010FFFD2</a>",
		`<a>${control}</a>`:                           SubLanguageExecutionFault,
		`<a>${deep}</a>`:                              SubLanguageExecutionFault,
		`<a k="${unset}">${xpath(doc, "absent")}</a>`: UninitializedVariable,
	} {
		template, err := CompileXML(text, c)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := xpathOutcome(template.Eval(env)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestXMLTemplateInXPath(t *testing.T) {
	env, c := xpathWorld(t, LanguageXPath)
	template, err := CompileXML(`<a k="${concat('\', $i < 3)}">${$plain/q}</a>`, c)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := xpathOutcome(template.Eval(env)), `<a k="\true"><q/></a>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestXMLWithoutHolesIsConstant(t *testing.T) {
	template, err := CompileXML(`<a>$${x}</a>`, nil)
	if err != nil {
		t.Fatal(err)
	}
	if v, ok := template.Literal(); !ok || xpathOutcome(v, nil) != `<a>${x}</a>` {
		t.Errorf("got %v, %v", v, ok)
	}
}

func TestXMLTemplateIsBounded(t *testing.T) {
	env, c := xpathWorld(t, LanguageExpr)
	template, err := CompileXML(`<a>${empty}</a>`, c)
	if err != nil {
		t.Fatal(err)
	}
	env.Values["empty"] = append(slices.Repeat([]any{strings.Repeat("x", 1<<20)}, 300), env.Values["plain"])
	if _, err := template.Eval(env); err == nil || !strings.Contains(err.Error(), "larger than 256 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestXMLTemplateMistakes(t *testing.T) {
	_, c := xpathWorld(t, LanguageExpr)
	// Each ^ marks where a mistake is reported.
	for marked, want := range map[string]string{
		`^`:                         "no element",
		`<a>${markup} $${ ^</b>`:    "<a> is closed by </b>",
		`<a>${markup}^`:             "before <a> is closed",
		`<a>^${i</a>`:               "never closed",
		`<a k="${^nobody}">^</b>`:   "nobody",
		`<a>^<y:b/></a>`:            `prefix "y"`,
		`<^${i}/>`:                  "may stand only",
		`<a b^${i}="1"/>`:           "may stand only",
		`<a><!-- ^${i} --></a>`:     "may stand only",
		`<a><?p ^${i}?></a>`:        "may stand only",
		`<a xmlns="^${i}">${i}</a>`: "may stand only",
		`<!-- ^${i} --><a>${i}</a>`: "may stand only",
		`^${doc}`:                   "outside the root",
		`^<!DOCTYPE a><a>${i}</a>`:  "DTD",
	} {
		var offsets []int
		text := ""
		for piece := range strings.SplitSeq(marked, "^") {
			text += piece
			offsets = append(offsets, len(text))
		}
		_, err := CompileXML(text, c)
		all, _ := errors.AsType[CompileErrors](err)
		var got []int
		for _, mistake := range all {
			got = append(got, mistake.Offset)
		}
		if !slices.Equal(got, offsets[:len(offsets)-1]) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v at %v, want %q", marked, err, got, want)
		}
	}
}
