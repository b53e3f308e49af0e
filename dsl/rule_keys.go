package dsl

import (
	"maps"
	"slices"
	"strings"
)

// checkKeys holds that the keys of a set can equal each other, and are for messages that the process knows.
func (c *compiler) checkKeys() {
	known := c.messageKinds()
	choices := slices.Sorted(maps.Keys(known))
	partners := slices.Sorted(maps.Keys(c.process.Partners))
	for _, set := range c.sets {
		first := ""
		for i, kind := range set.kinds {
			switch parts := len(set.Keys[kind]); {
			case parts == 0:
			case first == "":
				first = kind
			case parts != len(set.Keys[first]):
				c.errorf(set.positions[i], "all keys of the correlation set %q need the same number of parts, but that for %q has %d and that for %q has %d",
					shorten(set.Name), shorten(kind), parts, shorten(first), len(set.Keys[first]))
			}
			if !known[kind] && !c.lost.words[kind] {
				c.checkKind(set, i, choices, partners)
			}
		}
	}
}

// messageKinds returns every kind of message that the process can take or send.
func (c *compiler) messageKinds() map[string]bool {
	kinds := map[string]bool{}
	for name := range c.process.Operations {
		kinds[name], kinds[name+".reply"] = true, true
	}
	for _, reply := range ofKind[*Reply](c.process) {
		if reply.Fault != "" {
			kinds[reply.Operation.Name+".fault"] = true
		}
	}
	for name, partner := range c.process.Partners {
		for _, op := range partner.Operations {
			kinds[name+"."+op], kinds[name+"."+op+".response"] = true, true
		}
	}
	return kinds
}

// checkKind looks at a key that nothing uses. That alone is harmless, unless it was meant for something else.
func (c *compiler) checkKind(set *writtenSet, i int, choices, partners []string) {
	const rule = "the kinds of message are OP, OP.reply, OP.fault, PARTNER.OP and PARTNER.OP.response"
	kind, pos := set.kinds[i], set.positions[i]
	if near, ok := c.misspelt(kind, choices); ok {
		if _, has := set.Keys[near]; !has {
			if !set.lacks[near] {
				c.errorf(pos, "the correlation set %q has a key for %q, an unknown operation; did you mean %q?", shorten(set.Name), shorten(kind), near).
					Suggestion = "write " + near
			}
			return
		}
	}
	partner, rest, dotted := strings.Cut(kind, ".")
	switch {
	case !dotted || rest == "reply" || rest == "fault" || c.process.Partners[partner] != nil:
	case c.process.Operations[partner] != nil:
		c.errorf(pos, "unknown kind of message %q: %s; did you mean %q?", shorten(kind), rule, shorten(partner)+".reply")
	default:
		c.unknown(pos, "partner", partner, rule+", with a partner that is declared under partners", partners)
	}
}
