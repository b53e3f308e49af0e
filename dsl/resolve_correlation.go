package dsl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// modeNames is indexed by Mode.
var modeNames = []string{"match", "initiate", "join"}

// writtenSet is a correlation set with what the checks need to know of its text.
type writtenSet struct {
	*CorrelationSet
	// kinds and positions are those of Keys, in written order. A set that was refused has none.
	kinds     []string
	positions []source.Pos
	// lacks has the kinds of message for which the lack of a key has been reported.
	lacks map[string]bool
}

func (r *resolver) declareSets(s *Scope, n *source.Node) {
	for _, e := range entriesOf(n) {
		name := r.name(e.Key, "a correlation set")
		if name == "instance" {
			r.errorf(e.Key.Pos, "a correlation set cannot be named instance: correlate: instance means that a message is addressed by its instance's id")
			continue
		}
		set := &writtenSet{lacks: map[string]bool{}, CorrelationSet: &CorrelationSet{
			Name: name, ID: r.setID(name), Pos: e.Key.Pos, Scope: s, Index: len(s.Sets), Keys: map[string][]*expr.Program{},
		}}
		if len(e.Value.Entries) == 0 {
			r.errorf(e.Key.Pos, "the correlation set %q must map at least one kind of message to its key, as in {place: message.id}", shorten(name))
		}
		for _, key := range e.Value.Entries {
			if kind := r.name(key.Key, "a kind of message"); kind != "" {
				set.Keys[kind] = r.keyParts(key)
				set.kinds, set.positions = append(set.kinds, kind), append(set.positions, key.Key.Pos)
			}
		}
		s.Sets = append(s.Sets, set.CorrelationSet)
		r.sets = append(r.sets, set)
		r.visibleSets.declare(name, set)
	}
}

// setID counts on until the ID is free, since a set may itself be named name#2.
func (r *resolver) setID(name string) string {
	id := name
	for r.setIDs[id] {
		r.setsNamed[name]++
		id = fmt.Sprintf("%s#%d", name, r.setsNamed[name]+1)
	}
	r.setIDs[id] = true
	return id
}

// keyParts returns nil for a key whose shape is refused.
func (r *resolver) keyParts(e source.Entry) []*expr.Program {
	nodes := e.Value.Items
	if len(nodes) == 0 {
		nodes = []*source.Node{e.Value}
	}
	var parts []*expr.Program
	for _, n := range nodes {
		if !aKey.fits(n) {
			r.errorf(e.Key.Pos, "the correlation key for %q must be %s, or a list of at least one", shorten(e.Key.Text), aKey.wants)
			return nil
		}
		parts = append(parts, r.program(n, r.messageView()))
	}
	return parts
}

func isInstance(n *source.Node) bool {
	return n != nil && n.Kind == source.Text && n.Text == "instance"
}

// messageKind is "" if the operation has been refused.
func messageKind(operation, suffix string) string {
	if operation == "" {
		return ""
	}
	return operation + "." + suffix
}

// correlations resolves correlate or correlateResponse for a kind of message. A set that is only named gets mode.
// A reply with a fault takes the key for OP.fault where a set has one.
func (r *resolver) correlations(n *source.Node, kind string, mode Mode, withFault bool) []Correlation {
	modes := map[*source.Node]*source.Node{}
	for _, e := range entriesOf(n) {
		modes[e.Key] = e.Value
	}
	var all []Correlation
	for _, name := range r.names(n, "a correlation set") {
		use := Correlation{Mode: mode}
		if written := modes[name]; written != nil {
			use.Mode = r.mode(name, written, mode)
		}
		set := r.visibleSets.lookup(name.Text)
		switch {
		case isInstance(name):
			r.errorf(name.Pos, "correlate: instance stands alone, without sets, and only on a receiving activity: a receive, an onMessage or an onEvent")
		case set == nil:
			r.unknown(name.Pos, "correlation set", name.Text,
				"a set must be declared under correlationSets of the process or of a scope around this", r.visibleSets.names)
		default:
			own := kind
			if ofFault := strings.TrimSuffix(kind, "reply") + "fault"; withFault && set.Keys[ofFault] != nil {
				own = ofFault
			}
			use.Set, use.Key = set.CorrelationSet, r.keyFor(set, own, name.Pos)
			all = append(all, use)
		}
	}
	return all
}

func (r *resolver) mode(set, n *source.Node, otherwise Mode) Mode {
	if i := slices.Index(modeNames, n.Text); i >= 0 {
		return Mode(i)
	}
	r.errorf(set.Pos, "the mode of the correlation set %q must be initiate, match or join, not %s", shorten(set.Text), describe(n))
	return otherwise
}

func (r *resolver) keyFor(set *writtenSet, kind string, pos source.Pos) []*expr.Program {
	key, ok := set.Keys[kind]
	if !ok && kind != "" && len(set.kinds) > 0 {
		set.lacks[kind] = true
		r.errorf(pos, "the correlation set %q has no key for %q, only for %s", shorten(set.Name), shorten(kind), some(set.kinds)).
			Suggestion = fmt.Sprintf("add %s: and an expression over message to the set on line %d", shorten(kind), set.Pos.Line)
	}
	return key
}
