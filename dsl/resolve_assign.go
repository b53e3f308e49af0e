package dsl

import (
	"slices"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

func (r *resolver) assign(k *Assign, f *fields) {
	n := f.head()
	if n == nil {
		return
	}
	maps := n.Items
	if len(maps) == 0 {
		maps = []*source.Node{n}
	}
	for _, m := range maps {
		if len(m.Entries) == 0 {
			r.errorf(m.Pos, "an assign must be a map from target to value with at least one entry, as in {total: 0}, or a list of such maps")
		}
		for _, e := range m.Entries {
			k.Copies = append(k.Copies, r.copy(e))
		}
	}
	if f.isTrue("validated") {
		r.validated(k, f.pos("validated"))
	}
}

func (r *resolver) copy(e source.Entry) Copy {
	c, n := Copy{Pos: e.Key.Pos, To: r.target(e.Key)}, e.Value
	options := map[string]*bool{"keepSrcElementName": &c.KeepName, "ignoreMissingFromData": &c.IgnoreMissing}
	// Without imports, a map with such a key is a value like any other.
	if n.Get("$copy") == nil || r.context.Imported == nil {
		c.Value = r.value(n)
		return c
	}
	r.file.Fields(n, "a $copy", "$copy", "keepSrcElementName", "ignoreMissingFromData")
	for _, option := range n.Entries {
		if flag := options[option.Key.Text]; flag != nil {
			if *flag = isTrue(option.Value); !aBoolean.fits(option.Value) {
				r.errorf(option.Key.Pos, "%s must be %s, not %s", option.Key.Text, aBoolean.wants, describe(option.Value))
			}
		}
	}
	c.Value = r.value(n.Get("$copy"))
	return c
}

func hasSchema(t *expr.Type) bool { return t != nil && t.Kind != expr.EndpointType }

func (r *resolver) validated(k *Assign, pos source.Pos) {
	for _, c := range k.Copies {
		if c.To != nil && hasSchema(r.typeOfVariable(c.To.Variable())) {
			k.Validated = append(k.Validated, c.To.Variable())
			r.noteValidation(pos)
		}
	}
	slices.Sort(k.Validated)
	k.Validated = slices.Compact(k.Validated)
}

func (r *resolver) validate(k *Validate, f *fields) {
	if n := f.head(); n != nil && n.Kind == source.List {
		r.needsEntry(f, "variable")
	}
	for _, name := range r.names(f.head(), "a variable") {
		switch {
		case r.lost.variables[name.Text]:
		case r.variables.lookup(name.Text) == nil:
			r.unknown(name.Pos, "variable", name.Text, "validate takes variables that are declared under types", r.variables.names)
		case !hasSchema(r.typeOfVariable(name.Text)):
			r.errorf(name.Pos, "%q cannot be validated: it needs a message, an element or a type of XML Schema under types", name.Text)
		default:
			k.Variables = append(k.Variables, name.Text)
			r.noteValidation(f.at)
		}
	}
}

func (r *resolver) noteValidation(pos source.Pos) {
	if !r.process.Validates {
		r.process.Validates, r.firstValidation = true, pos
	}
}

// checkValidation holds that the schemas compile, which only a process that validates needs of them.
func (r *resolver) checkValidation() {
	if !r.process.Validates || r.options.XML == nil || r.importsBroken {
		return
	}
	schema, _, err := r.definitions().Validation()
	if err == nil {
		err = r.options.XML.CheckSchema(schema)
	}
	if err != nil {
		r.errorf(r.firstValidation, "the imported schemas cannot be used to validate: %v", err)
	}
}
