package expr

import (
	"slices"
	"strings"
	"time"
)

// Program is a compiled expression. It is safe for concurrent use.
type Program struct {
	source    string
	variables []string
	// declared is its type, if it is just a variable or a part that has one.
	declared *Type
	// view, if set, stands between the expression and its Env.
	view func(Env) Env

	xpath *xpathProgram // under LanguageXPath; otherwise the rest is set
	root  evaluator
	slots int
	zone  *time.Location
}

// Compile compiles a bare expression; ${…} around it is accepted. The error is CompileErrors.
func Compile(text string, c *Context) (*Program, error) {
	c = c.orEmpty()
	text, offset := c.Language.unwrapped(text)
	p, errs := compileProgram(text, c)
	if errs != nil {
		return nil, errs.shifted(offset)
	}
	return p, nil
}

// orEmpty returns c with its defaults filled in.
func (c *Context) orEmpty() *Context {
	var filled Context
	if c != nil {
		filled = *c
	}
	if filled.Declared == nil {
		filled.Declared = func(string) bool { return false }
	}
	return &filled
}

// unwrapped returns the expression in text, and where it starts.
func (l Language) unwrapped(text string) (string, int) {
	if inner, ok := strings.CutPrefix(strings.TrimSpace(text), "${"); ok {
		if length, problem := l.holeLength(inner); problem == "" && length == len(inner)-1 {
			return inner[:length], strings.Index(text, "${") + len("${")
		}
	}
	return text, 0
}

func compileProgram(text string, context *Context) (*Program, CompileErrors) {
	source := strings.TrimSpace(text)
	if context.Language == LanguageXPath {
		x, err := compileXPathExpression(text, context)
		if err != nil {
			return nil, compileErrorsOf(err)
		}
		return &Program{source: source, variables: sortedSet(x.variables()), declared: x.declared(), xpath: x}, nil
	}
	c, errs := newCompiler(text, context)
	if errs != nil {
		return nil, errs
	}
	root := c.compile(c.root)
	if errs := c.mistakes(); errs != nil {
		return nil, errs
	}
	return &Program{
		source: source, variables: sortedSet(c.variables), declared: c.declared(c.root), root: root, slots: c.slots, zone: orUTC(context.Zone),
	}, nil
}

func sortedSet(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Eval computes the expression. The error is a *Fault, or what env.Variable returned.
func (p *Program) Eval(env Env) (v Value, err error) {
	defer recoverFault(p.source, &err)
	if env = p.viewOf(env); p.xpath != nil {
		return p.xpath.eval(env)
	}
	if v, err = p.root(&evaluation{env: env, zone: p.zone, locals: make([]Value, p.slots)}); err != nil {
		return nil, faultIn(p.source, err)
	}
	return v, nil
}

func (p *Program) viewOf(env Env) Env {
	if p.view == nil {
		return env
	}
	return p.view(env)
}

// Test computes the expression as a condition: a boolean in expr, by XPath's boolean() in XPath.
func (p *Program) Test(env Env) (holds bool, err error) {
	if p.xpath != nil {
		defer recoverFault(p.source, &err)
		return p.xpath.test(p.viewOf(env))
	}
	v, err := p.Eval(env)
	if err != nil {
		return false, err
	}
	holds, ok := v.(bool)
	if !ok {
		return false, Faultf(InvalidExpressionValue,
			"the condition %s must be true or false, but is %s", quoteSource(p.source), culprit(v))
	}
	return holds, nil
}

// Variables returns the sorted names of the variables that the expression reads, but for those
// in an XPath that is itself computed.
func (p *Program) Variables() []string { return slices.Clone(p.variables) }

// String returns the expression as it was written.
func (p *Program) String() string { return p.source }

// CompileText compiles text with ${} holes. Text that is one hole has that hole's value, whatever
// its type; any other is text. The error is CompileErrors.
func CompileText(text string, c *Context) (*Template, error) {
	c = c.orEmpty()
	segments, err := c.Language.splitHoles(text)
	if err != nil {
		return nil, err
	}
	var errs CompileErrors
	programs := make([]*Program, len(segments))
	for i, s := range segments {
		if s.hole {
			var mistakes CompileErrors
			programs[i], mistakes = compileProgram(s.text, c)
			errs = append(errs, mistakes.shifted(s.offset)...)
		}
	}
	switch {
	case len(errs) > 0:
		return nil, errs
	case len(segments) == 0:
		return Constant(""), nil
	case len(segments) > 1:
		t := computed(func(env Env) (Value, error) { return interpolate(env, segments, programs, nil) })
		t.segments, t.programs = segments, programs
		return t, nil
	case segments[0].hole:
		return programs[0].template(), nil
	}
	return Constant(segments[0].text), nil
}

// template returns the template that is this one hole.
func (p *Program) template() *Template {
	t := &Template{eval: p.Eval, xpath: p.xpath, declared: p.declared}
	if x := p.xpath; x != nil && x.context.Imported != nil {
		t.eval = func(env Env) (Value, error) { return x.run(env, x.expr.Pass, standardValue) }
	}
	return t
}

// interpolate fills the holes of a text. places is nil unless the text is a URL.
func interpolate(env Env, segments []segment, programs []*Program, places []urlPlace) (Value, error) {
	var e evaluation
	parts, length := make([]string, 0, 8), 0
	for i, p := range programs {
		if p == nil {
			parts, length = append(parts, segments[i].text), length+len(segments[i].text)
			continue
		}
		v, err := p.Eval(env)
		if err != nil {
			return nil, err
		}
		text, err := e.text(v)
		if err == nil && places != nil {
			text, err = places[i].escape(v, text)
		}
		if length += len(text); err == nil && length > maxTextBytes {
			err = errLongText
		}
		if err != nil {
			return nil, faultIn(p.source, err)
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, ""), nil
}
