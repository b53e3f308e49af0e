package source

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// textFactor times the limit on a file is the limit on its text once aliases are expanded.
const textFactor = 4

// builder turns yaml.v3's nodes into ours. An alias shares its anchor's node and is only counted as if it
// were a copy, so a bomb costs no more than its text.
type builder struct {
	*File
	scanner *scanner
	limits  Limits
	anchors map[*yaml.Node]anchored
	total   extent
	stopped bool
}

// extent is how large a tree would be with its aliases expanded.
type extent struct{ nodes, bytes, depth int }

type anchored struct {
	node *Node
	extent
}

func build(f *File, root *yaml.Node, s *scanner, limits Limits) *Node {
	b := &builder{File: f, scanner: s, limits: limits, anchors: map[*yaml.Node]anchored{}}
	if n := b.node(root, 0, false); !b.stopped {
		return n
	}
	return nil
}

func (f *File) tooDeep(pos Pos, limits Limits) {
	clear(f.guessed)
	f.Errorf(pos, "lists and maps are nested too deep: the limit on depth is %d levels", limits.Depth).Limit = "Depth"
}

func (f *File) tooManyNodes(pos Pos, limits Limits) {
	clear(f.guessed)
	f.Errorf(pos, "the file has too many nodes: the limit is %d, with aliases expanded", limits.Nodes).Limit = "Nodes"
}

// count adds to the total, and stops the build at a limit.
func (b *builder) count(pos Pos, e extent) {
	b.total = extent{b.total.nodes + e.nodes, b.total.bytes + e.bytes, max(b.total.depth, e.depth)}
	switch {
	case b.total.depth > b.limits.Depth:
		b.tooDeep(pos, b.limits)
	case b.total.nodes > b.limits.Nodes:
		b.tooManyNodes(pos, b.limits)
	case b.total.bytes/textFactor > b.limits.FileBytes:
		clear(b.guessed)
		b.Errorf(pos, "the file has too much text: the limit is %d bytes, with aliases expanded", b.limits.FileBytes*textFactor).Limit = "FileBytes"
	default:
		return
	}
	b.stopped = true
}

// node builds y, which stands inside depth lists and maps.
func (b *builder) node(y *yaml.Node, depth int, inFlow bool) *Node {
	n := &Node{Pos: b.posAt(b.offsetOf(y.Line, y.Column)), inFlow: inFlow}
	if b.stopped {
		return n
	}
	if y.Kind == yaml.AliasNode {
		return b.alias(y, n, depth)
	}
	before := b.total
	b.total.depth = depth
	inFlow = y.Style&yaml.FlowStyle != 0
	switch y.Kind {
	case yaml.SequenceNode:
		b.count(n.Pos, extent{nodes: 1, depth: depth + 1})
		n.Kind, n.Items = List, make([]*Node, len(y.Content))
		for i, item := range y.Content {
			n.Items[i] = b.node(item, depth+1, inFlow)
		}
	case yaml.MappingNode:
		b.count(n.Pos, extent{nodes: 1, depth: depth + 1})
		n.Kind, n.Entries = Map, b.entries(y, depth+1, inFlow)
	default:
		b.scalar(y, n)
		b.count(n.Pos, extent{nodes: 1, bytes: len(n.Text)})
	}
	if y.Anchor != "" {
		b.anchors[y] = anchored{n, extent{b.total.nodes - before.nodes, b.total.bytes - before.bytes, b.total.depth - depth}}
	}
	b.total.depth = max(b.total.depth, before.depth)
	return n
}

func (b *builder) alias(y *yaml.Node, standIn *Node, depth int) *Node {
	target, ok := b.anchors[y.Alias]
	if !ok {
		b.Errorf(standIn.Pos, "the alias *%s makes a cycle: it stands inside its own anchor", shorten(y.Value, maxQuoted))
		offset := b.offsetOf(y.Line, y.Column)
		b.guess(offset, offset)
		return standIn
	}
	b.count(standIn.Pos, extent{target.nodes, target.bytes, depth + target.depth})
	return target.node
}

func (b *builder) scalar(y *yaml.Node, n *Node) {
	offset := b.offsetOf(y.Line, y.Column)
	if y.Anchor != "" && !isEmpty(y) { // the position is the anchor's
		offset = b.scanner.tokenFrom(offset + len("&") + len(y.Anchor))
		n.Pos = b.posAt(offset)
	}
	n.Kind, n.Text = Text, y.Value
	if b.scanner.hidden {
		n.Text = unhide.Replace(n.Text)
	}
	switch meant, repaired := b.scanner.meant[offset]; {
	case repaired && y.Value != "":
		n.Text = meant
	case y.Style&yaml.DoubleQuotedStyle != 0:
		n.style = '"'
	case y.Style&yaml.SingleQuotedStyle != 0:
		n.style = '\''
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.style = '|'
	default:
		n.Kind, n.Plain = plainKind(n.Text), true
		if n.Kind == Bool {
			n.Text = strings.ToLower(n.Text)
		}
	}
}

// entries builds a map. Its own keys win over merged ones, and an earlier merge over a later one.
func (b *builder) entries(y *yaml.Node, depth int, inFlow bool) []Entry {
	written := make([]Entry, 0, len(y.Content)/2)
	lines := make(map[string]int, len(y.Content)/2)
	merge := -1
	for i := 0; i < len(y.Content) && !b.stopped; i += 2 {
		k := y.Content[i]
		key, value := b.node(k, depth, inFlow), b.node(y.Content[i+1], depth, inFlow)
		if key.Kind == Bool && k.Kind == yaml.ScalarNode && key.Text != k.Value {
			key = &Node{Kind: Bool, Pos: key.Pos, Text: k.Value, Plain: true}
		}
		if inFlow && !b.stopped && k.Kind == yaml.ScalarNode && isEmpty(y.Content[i+1]) {
			value.noColon = !b.colonFollows(key)
			// In {a:} yaml.v3 takes the colon for part of the key, which YAML 1.2 does not.
			if name, ok := strings.CutSuffix(key.Text, ":"); ok && key.Plain && value.noColon {
				key, value.noColon = &Node{Kind: plainKind(name), Pos: key.Pos, Text: name, Plain: true, inFlow: true}, false
			}
		}
		pos := b.pos(k.Line, k.Column)
		switch line, repeated := lines[key.Text]; {
		case b.stopped:
		case key.Kind == List || key.Kind == Map:
			b.Errorf(pos, "a key must be text, not %s: put it in quotes", key.Kind).Suggestion = "an expression is written ${…}"
		case repeated:
			b.Errorf(pos, "duplicate key %q: it is already set on line %d", shorten(key.Text, maxQuoted), line)
		default:
			if key.Plain && key.Text == "<<" {
				merge = len(written)
			}
			lines[key.Text] = k.Line
			written = append(written, Entry{key, value})
		}
	}
	if merge < 0 || b.stopped {
		return written
	}
	all := append([]Entry(nil), written[:merge]...)
	for _, from := range b.merged(written[merge]) {
		for _, entry := range from.Entries {
			if _, set := lines[entry.Key.Text]; !set {
				lines[entry.Key.Text] = entry.Key.Pos.Line
				all = append(all, entry)
			}
		}
	}
	return append(all, written[merge+1:]...)
}

// colonFollows tells {a: } from {a}, which yaml.v3 reads alike.
func (b *builder) colonFollows(key *Node) bool {
	pos := b.PosIn(key, len(key.Text))
	end := b.offsetOf(pos.Line, pos.Col)
	if key.style != 0 && b.at(end) == key.style {
		end++
	}
	next := b.at(b.scanner.tokenFrom(end))
	return next != ',' && next != '}'
}

// merged returns the maps that a << entry names.
func (b *builder) merged(entry Entry) []*Node {
	maps := []*Node{entry.Value}
	if entry.Value.Kind == List {
		maps = entry.Value.Items
	}
	for _, n := range maps {
		if n.Kind != Map && !b.isGuessed(n.Pos) {
			b.Errorf(entry.Key.Pos, "<< merges a map or a list of maps, not %s; if it is an ordinary key, put it in quotes", n.Kind)
		}
	}
	return maps
}
