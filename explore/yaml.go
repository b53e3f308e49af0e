package explore

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/segno/segno/dsl/source"
)

func bare(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// quoted is text, with quotes if it would be read as anything else.
func quoted(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if strings.ContainsAny(text, "\r\t") || strings.Contains(text, "\n") && strings.TrimSpace(text) != strings.TrimSuffix(text, "\n") {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func emptyMap() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

func mapOf(key string, value *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{quoted(key), value}}
}

func put(n *yaml.Node, key string, value *yaml.Node) {
	n.Content = append(n.Content, quoted(key), value)
}

func carry(to *yaml.Node, from *source.Node, keys ...string) {
	for _, key := range keys {
		if n := from.Get(key); n != nil {
			put(to, key, nodeOf(n))
		}
	}
}

func nodeOf(n *source.Node) *yaml.Node {
	switch n.Kind {
	case source.Null:
		// A variable that is left blank has no value, not even null.
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: n.Text}
	case source.Text:
		return quoted(n.Text)
	case source.List:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range n.Items {
			list.Content = append(list.Content, nodeOf(item))
		}
		return list
	case source.Map:
		entries := emptyMap()
		for _, e := range n.Entries {
			put(entries, e.Key.Text, nodeOf(e.Value))
		}
		return entries
	}
	return bare(n.Text)
}

// inOneLine writes a node between brackets, where nothing can be left blank.
func inOneLine(n *yaml.Node) {
	if n.Tag == "!!null" {
		n.Value = "null"
	} else if n.Kind != yaml.ScalarNode {
		n.Style = yaml.FlowStyle
	}
	for _, part := range n.Content {
		inOneLine(part)
	}
}

func sameYAML(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Tag == b.Tag && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, sameYAML)
}
