package expr

import "testing"

func BenchmarkEval(b *testing.B) {
	c, variables := fixture(b)
	big := make([]any, 100_000)
	for i := range big {
		big[i] = Decimal{"19.99"}
	}
	variables.Values["big"] = big
	var env Env = variables
	for _, bench := range [][2]string{
		{"condition", `${i < count && name != ""}`}, {"member", `${order.lines[i].sku}`}, {"money", `${order.price * 3 + 0.25}`},
		{"index", `${big[len(big) - 1]}`}, {"text", `Order ${order.id} for ${name}`}, {"sum100k", `${sum(big)}`},
	} {
		template, err := CompileText(bench[1], c)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(bench[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := template.Eval(env); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
