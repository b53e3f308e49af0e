package dsl

import (
	"maps"
	"slices"
)

// checkOperations holds that a reply has a request to answer, and that an operation's settings are not lost to a misspelling.
func (c *compiler) checkOperations() {
	var received, undeclared, unused []string
	for _, name := range slices.Sorted(maps.Keys(c.process.Operations)) {
		op := c.process.Operations[name]
		switch _, declared := c.declared[op]; {
		case len(op.Receivers) > 0:
			received = append(received, name)
			if !declared {
				undeclared = append(undeclared, name)
			}
		case declared && !c.lost.words[name]:
			unused = append(unused, name)
		}
	}
	for _, name := range unused {
		if near, ok := c.misspelt(name, undeclared); ok {
			c.errorf(c.process.Operations[name].Pos, "nothing receives the operation %q; did you mean %q?", shorten(name), near).Suggestion = "write " + near
		}
	}

	for a, reply := range ofKind[*Reply](c.process) {
		op := reply.Operation
		switch setting := c.declared[op].get("reply"); {
		case op.Name == "":
		case len(op.Receivers) == 0 && op.Services == nil:
			c.unknown(c.written[a].head().Pos, "request", op.Name,
				"a reply answers an operation that a receive, an onMessage or an onEvent takes, and nothing receives this one", received)
		case setting != nil && !isTrue(setting):
			c.errorf(a.Pos, "the operation %q is one-way, so there is no request to reply to: line %d says reply: false", shorten(op.Name), setting.Pos.Line)
		}
	}
}
