package segnotest

import (
	"maps"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/interp"
)

// people adds the groups of each person under a people key to those that are known. It is nil if nobody is listed.
func (r *reader) people(n *source.Node, known map[string][]string) map[string][]string {
	if n == nil || n.Kind == source.Null {
		return known
	}
	if n.Kind != source.Map {
		r.Errorf(n.Pos, "people must be a map, such as {ann: {groups: [managers]}}, not %s", describe(n))
	}
	people := map[string][]string{}
	maps.Copy(people, known)
	for _, entry := range n.Entries {
		groups := entry.Value
		// A token is let pass, so that the people of a bindings file can be pasted here.
		if groups.Kind == source.Map && r.Fields(groups, "a person", "groups", "token") {
			groups = groups.Get("groups")
		}
		people[entry.Key.Text] = dsl.ReadGroups(r.File, groups)
	}
	return people
}

func (r *reader) taskStep(n *source.Node, verb interp.TaskVerb) step {
	keys := []string{string(verb), "by", "instance", "refused", "description"}
	if verb == interp.Complete {
		keys = slices.Insert(keys, 2, "with")
	}
	r.Fields(n, "a "+string(verb)+" step", keys...)
	s := &taskStep{refusable: r.refusable(n), verb: verb, task: r.written(n.Get(string(verb)), "task"), with: r.value(n.Get("with")), instance: r.instance(n.Get("instance"))}
	if by := n.Get("by"); by != nil {
		s.by = r.word(by, "the name of a person")
	} else if verb != interp.Release {
		s.by = "somebody"
	}
	return s
}
