package expr

import (
	"errors"
	"strings"
	"testing"
)

func FuzzExpressions(f *testing.F) {
	for _, seed := range []string{
		`order.lines[i]?.qty ?? 1.5`, `let a = xs | map(# ** .5); sortBy(a, -#, "desc")[1:]`, `now().Add(duration("P1M") * 2).Unix()`,
		`if yes { {1: name} } else { xpath(doc, "n") }`, `reduce(1..3, #acc % #) not in [0x1, 1e3]`, `a ${i} $${`,
	} {
		f.Add(seed)
	}
	c, env := fixture(f)
	f.Fuzz(func(t *testing.T, source string) {
		check := func(v Value, err error) {
			if errs, ok := errors.AsType[CompileErrors](err); ok {
				for _, e := range errs {
					if e.Offset < 0 || e.Offset > len(source) {
						t.Errorf("%v at offset %d", e, e.Offset)
					}
				}
			} else if fault, ok := errors.AsType[*Fault](err); ok != (err != nil) || ok && strings.HasPrefix(fault.Message, "panic") {
				t.Errorf("error %v", err)
			} else if _, small := Size(v, 1<<20); small && !wellFormed(v) {
				t.Errorf("value %#v", v)
			}
		}
		if p, err := Compile(source, c); err != nil {
			check(nil, err)
		} else {
			check(p.Eval(env))
		}
		if target, err := CompileTarget(source, c); err != nil {
			check(nil, err)
		} else {
			v, _, err := target.Copy(env, Constant(1), CopyOptions{})
			check(v, err)
		}
		_, err := CompileText(source, c)
		check(nil, err)
	})
}
