package generate

import "slices"

// context is where in a process an activity is being made. It is passed by value.
type context struct {
	parent *activity
	site   *Site
	depth  int

	// Each written scope has its Run in the variable run. path is the template of the rest, from there to
	// here, and rounds that of the counters of the loops since the last site.
	path, rounds string
	// place is the template of what tells one call from another: it stays the same when a scope is retried.
	place string
	// variables is where a loop's counter can be declared, or nil if runs side by side would share it.
	variables *object

	sets      []*set
	exchanges []string
	// handler is the nearest fault, compensation or termination handler.
	handler          *handler
	inFault          bool
	isolated, atomic bool
	iterationNumber  string
	// later is true in a compensation handler, which may run when the atomic scope around it has ended.
	later bool
}

// add makes an activity that links may end at, and the context inside it.
func (c context) add(pairs ...any) (*activity, context) {
	a, c := c.enclose()
	a.object = fields(pairs...)
	return a, c
}

// enclose makes a part of the process that is no activity, such as a handler, and the context inside it.
func (c context) enclose() (*activity, context) {
	a := &activity{parent: c.parent}
	c.parent.children = append(c.parent.children, a)
	c.parent = a
	c.depth++
	return a, c
}

// sealed returns the context inside a boundary that no link crosses.
func (c context) sealed() context {
	a, c := c.enclose()
	a.sealed = true
	return c
}

// enter returns the context inside a new site. The template of suffix tells its runs apart.
func (g *generator) enter(c context, prefix, suffix string) context {
	c.site = g.newSite(g.newName(prefix), c.site)
	c.path += "/" + c.site.Name + c.rounds + suffix
	c.place += suffix
	c.rounds = ""
	return c
}

// offer lets the handlers of the scope around compensate the context's site by name.
func (c context) offer() {
	for s := c.site.Parent; ; s = s.Parent {
		if s.inner = append(s.inner, c.site.Name); !s.transparent {
			return
		}
	}
}

// with returns a list with one more item, leaving the list to those who share it.
func with[T any](list []T, item T) []T { return append(slices.Clip(list), item) }
