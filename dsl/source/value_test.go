package source

import (
	"slices"
	"testing"

	"github.com/segno/segno/expr"
)

var (
	scope   = map[string]expr.Value{"order": map[string]any{"id": 7}, "total": 1}
	inScope = []string{"order", "total"}
)

func context(language expr.Language) *expr.Context {
	return &expr.Context{Language: language, Declared: func(name string) bool { return slices.Contains(inScope, name) }}
}

func TestTemplateValues(t *testing.T) {
	for text, want := range map[string]string{
		"{b: [10.50, NO, ~, True], a: '${total + 1}', $$: 1}": `{"$$":1,"a":2,"b":[10.50,"NO",null,true]}`,
		"- Order ${order.id}\n- $${total}\n- {'$${k}': 1}":    `["Order 7","${total}",{"${k}":1}]`,
		"{a: , 'b' : , \"c\\n\":, é e: # note\n , f: }":       `{"a":null,"b":null,"c\n":null,"f":null,"é e":null}`,
		"[round (2), 'now()', f(1), max(3) retries]":          `["round (2)","now()","f(1)","max(3) retries"]`,
		"{a:, b:}":                        `{"a":null,"b":null}`,
		`$xml: <a id="${order.id}">x</a>`: `"<a id=\"7\">x</a>"`,
		"- 'order.id'\n- \"total\"\n- |-\n  total\n- total + ${1}":                                                       `["order.id","total","total","total + 1"]`,
		"[order shipped, order in progress, the total, total!, order-form, other.id, 1 + 1, date(s), order@example.com]": `["order shipped","order in progress","the total","total!","order-form","other.id","1 + 1","date(s)","order@example.com"]`,
	} {
		f := read(text)
		value, err := f.Template(f.Root, context(expr.LanguageExpr), inScope).Eval(expr.Variables{Values: scope})
		wantErrors(t, f)
		if got := string(expr.JSON(value)); err != nil || got != want {
			t.Errorf("%q\n got %s, %v\nwant %s", text, got, err, want)
		}
	}
}

func TestTemplateErrors(t *testing.T) {
	for text, want := range map[string][]string{
		"with: order.id":                           {"1:7 ${order.id}"},
		"{a: Hello, world, price: 1,50}":           {"1:12 quotes", "1:28 quotes"},
		"{a: x, y z, 'w' }":                        {"1:8 quotes"},
		"{a: x, \"y\" # b: c\n}":                   {"1:8 quotes"},
		"{a:1}":                                    {"1:2 space"},
		"{$xml: <a>1,2</a>}":                       {"1:13 quotes"},
		"n: now()":                                 {"1:4 ${now()}"},
		`n: now() + duration("1d")`:                {"1:4 ${now() +"},
		"with: order":                              {"1:7 quote"},
		"total: total + 1":                         {"1:8 ${total + 1}"},
		"with: {ids: [order.id]}":                  {`1:14 "${order.id}"`},
		"a: ${totl} and ${ordr}":                   {`1:6 did you mean "total"?`, `1:18 did you mean "order"?`},
		"a: |\n  x\n  y ${totl}":                   {`3:7 "total"`},
		"a: ${env.TOKEN}":                          {"1:6 binding"},
		"a: ${totl ? 1 : 2}\nb: !x ${y}\nc: total": {`1:6 "total"`, "1:15 quote", "2:4 quote", "3:4 ${total}"},
		"${total}: 1":                              {"1:1 key"},
		"{$xml: <a/>, b: 1}":                       {"1:14 beside $xml"},
		"$xml: [a]":                                {"1:7 text"},
		"a: &a ${totl}\nb: *a":                     {`1:9 "total"`},
	} {
		f := read(text)
		if f.Template(f.Root, context(expr.LanguageExpr), inScope) == nil {
			t.Errorf("%q: no template", text)
		}
		wantErrors(t, f, want...)
	}
}

func TestBareExpressionInXPath(t *testing.T) {
	f := read("- order\n- order/id\n- $order/id\n- costs $5\n- now()\n- text()")
	f.Template(f.Root, context(expr.LanguageXPath), inScope)
	wantErrors(t, f, "3:3 ${$order/id}", "5:3 ${now()}")
}

func TestProgram(t *testing.T) {
	for text, want := range map[string][]string{
		"when: total > 0 # (note)":                nil,
		"when: ${total > 0}":                      nil,
		"when: true":                              nil,
		"when: totl < 3 # note":                   {`1:7 did you mean "total"?`},
		"when: any([1], # > total) # note":        {"1:16 quote"},
		`when: total == "a #1"`:                   {"1:19 quote"},
		"when: !total":                            {"1:7 quote"},
		"when: [total]":                           {"1:7 quote"},
		"when:":                                   {"1:6 expected an expression"},
		"when: #${total}":                         {"1:7 quote"},
		"when: >\n  total > 0 &&\n  ordr.id == 1": {`3:3 "order"`},
	} {
		f := read(text)
		if p := f.Program(f.Root.Get("when"), context(expr.LanguageExpr), inScope); want == nil {
			if ok, err := p.Test(expr.Variables{Values: scope}); !ok || err != nil {
				t.Errorf("%q: got %v, %v", text, ok, err)
			}
		}
		wantErrors(t, f, want...)
	}
}
