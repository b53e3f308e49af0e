package dsl

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// constants computes each constant from those before it.
func (r *resolver) constants(n *source.Node) {
	values := map[string]expr.Value{}
	r.process.Constants = values
	room := source.ConstantBytes
	for _, e := range entriesOf(n) {
		template := r.template(e.Value)
		name := r.variableName(e.Key, "a constant")
		if name == "input" || name == "instance" {
			r.errorf(e.Key.Pos, "a constant cannot be named %q: every process already has that variable", name)
		} else if name != "" {
			r.variables.declare(name, &declaration{origin: constant, pos: e.Key.Pos})
			r.constantNames = append(r.constantNames, name)
		}
		if template == nil || room < 0 {
			continue
		}
		env := &source.ConstantEnv{Values: values}
		value, err := template.Eval(env)
		switch {
		case env.Missing != "":
		case env.Clock:
			r.errorf(e.Value.Pos, "the constant %q cannot use now(): constants are computed once, when the file is checked", name).
				Suggestion = "declare it under variables"
		case err != nil:
			r.errorf(e.Value.Pos, "the constant %q cannot be computed: %v", name, err)
		default:
			if _, literal := template.Literal(); !literal {
				size, ok := expr.Size(value, room)
				if room -= size; !ok {
					r.errorf(e.Key.Pos, "the constant %q is too large or too deep: the limit for all computed constants is %d MiB", name, source.ConstantBytes>>20)
					room = -1
					continue
				}
			}
			values[name] = value
		}
	}
}
