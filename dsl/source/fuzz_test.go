package source

import (
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/segno/segno/expr"
)

// sameTree says whether a tree has the shape and the text that yaml.v3 gives it, aliases and merges aside.
func sameTree(n *Node, y *yaml.Node) bool {
	switch y.Kind {
	case yaml.ScalarNode:
		return n.Kind < List && (n.Text == y.Value || n.Kind == Bool)
	case yaml.SequenceNode:
		same := n.Kind == List && len(n.Items) == len(y.Content)
		for i := 0; same && i < len(n.Items); i++ {
			same = sameTree(n.Items[i], y.Content[i])
		}
		return same
	case yaml.MappingNode:
		same := n.Kind == Map && 2*len(n.Entries) == len(y.Content)
		for i := 0; same && i < len(n.Entries); i++ {
			entry, key, value := n.Entries[i], y.Content[2*i], y.Content[2*i+1]
			keptColon := y.Style&yaml.FlowStyle != 0 && key.Style == 0 && isEmpty(value) && key.Value == entry.Key.Text+":" // yaml.v3 misreads {a:}
			same = (keptColon || sameTree(entry.Key, key)) && sameTree(entry.Value, value)
		}
		return same
	}
	return true
}

func hasTag(y *yaml.Node) bool {
	for _, child := range y.Content {
		if hasTag(child) {
			return true
		}
	}
	return y.Style&yaml.TaggedStyle != 0
}

// checkRead holds any input to this: no panic, errors inside the file, and no silent misreading.
func checkRead(t *testing.T, data []byte) {
	f := Read("p.yaml", data, Limits{Nodes: 10_000})
	if f.Root == nil && f.Err() == nil {
		t.Fatalf("%q: neither a tree nor an error", data)
	}
	// The characters at which yaml.v3 breaks lines, and merges, are meant to differ.
	var plain yaml.Node
	if text := string(f.text); f.Err() == nil && !strings.ContainsAny(text, "\u0085\u2028\u2029\uFEFF") && !strings.Contains(text, "<<") &&
		yaml.Unmarshal(data, &plain) == nil && len(plain.Content) == 1 && !isEmpty(plain.Content[0]) {
		if !sameTree(f.Root, plain.Content[0]) || hasTag(&plain) {
			t.Fatalf("%q was read as %s", data, show(f.Root))
		}
	}
	f.Template(f.Root, context(expr.LanguageExpr), inScope)
	errorsOf(f).Render(io.Discard, true)
	for _, e := range errorsOf(f) {
		if e.Pos.Line < 1 || e.Pos.Line > max(len(f.lines), 1) || e.Pos.Col < 1 || e.Message == "" {
			t.Fatalf("%q: error %v", data, e)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"a: !x\nb: ${p ? 1 : 2}\nc: {d: ${e}, f: [g(h, i)]} #${j}\n",
		"- &a {b: 'c''d', e: \"f\\n\\ud83d\\ude00\"}\n- <<: *a\n  g: |+\n    h\n\n- ? i\n  : j\n---\n",
		"\xff\xfea\x00:\x00 \x00[\x00",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(checkRead)
}

func TestRandomTokens(t *testing.T) {
	tokens := strings.Split("a¦b ¦a: ¦b:¦- ¦? ¦: ¦\n¦\n¦\n  ¦\n ¦ ¦\t¦[¦]¦{¦}¦, ¦(¦)¦${¦#¦ #¦!¦!t ¦&a ¦*a¦\"¦'¦\\¦\\/¦|¦>¦|1¦---¦...¦%¦total", "¦")
	r := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		var b strings.Builder
		for range 1 + r.IntN(10) {
			b.WriteString(tokens[r.IntN(len(tokens))])
		}
		checkRead(t, []byte(b.String()))
	}
}

// Whatever text a correct writer of YAML emits, in any style, is no trap.
func TestEmittedYAMLIsAccepted(t *testing.T) {
	words := strings.Split("a¦b c¦ ¦\n¦!x¦: ¦#¦ #${¦'¦\"¦- ¦*¦&¦[¦}¦,¦?¦|¦\\¦/¦é¦---¦a long run of words that makes the writer fold its line", "¦")
	styles := []yaml.Style{0, 0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle, yaml.FoldedStyle}
	r := rand.New(rand.NewPCG(3, 4))
	scalar := func(suffix string) *yaml.Node {
		text := ""
		for range 1 + r.IntN(4) {
			text += words[r.IntN(len(words))]
		}
		return &yaml.Node{Kind: yaml.ScalarNode, Value: text + suffix, Style: styles[r.IntN(len(styles))]}
	}
	var tree func(depth int) *yaml.Node
	tree = func(depth int) *yaml.Node {
		if depth > 0 && r.IntN(4) < depth {
			return scalar("")
		}
		y := &yaml.Node{Kind: []yaml.Kind{yaml.SequenceNode, yaml.MappingNode}[r.IntN(2)], Style: []yaml.Style{0, 0, 0, yaml.FlowStyle}[r.IntN(4)]}
		for i := range r.IntN(4) {
			if y.Kind == yaml.MappingNode {
				y.Content = append(y.Content, scalar(string(rune('0'+i))))
			}
			y.Content = append(y.Content, tree(depth+1))
		}
		return y
	}
	checked := 0
	for range 3000 {
		want := tree(0)
		data, err := yaml.Marshal(want)
		var before, after any
		if err != nil || want.Decode(&before) != nil || yaml.Unmarshal(data, &after) != nil || !reflect.DeepEqual(before, after) {
			continue // yaml.v3 writes some block scalars wrongly
		}
		checked++
		if f := read(string(data)); f.Err() != nil || !sameTree(f.Root, want) {
			t.Fatalf("%s\nwas read as %s\n%v", data, show(f.Root), f.Err())
		}
	}
	if checked < 2000 {
		t.Errorf("only %d files were checked", checked)
	}
}

// Leaving the quotes off an expression in a real file changes nothing, or is one error on that line and
// otherwise changes nothing.
func TestUnquotingRealFiles(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/cases/core/*.yaml")
	quotedHoles := regexp.MustCompile(`[ \[]("\$\{[^"\\\n]*\}"|'\$\{[^'\n]*\}')[\n,\]}]`)
	traps := 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text := string(data)
		sound := read(text)
		wantErrors(t, sound)
		for _, match := range quotedHoles.FindAllStringSubmatchIndex(text, -1) {
			from, to := match[2], match[3]
			f := read(text[:from] + text[from+1:to-1] + text[to:])
			if f.Err() != nil {
				traps++
				wantErrors(t, f, strconv.Itoa(1+strings.Count(text[:from], "\n"))+" quote")
			}
			if show(f.Root) != show(sound.Root) {
				t.Errorf("%s: without the quotes of %s the tree differs", path, text[from:to])
			}
		}
	}
	if traps < 5 {
		t.Errorf("only %d traps were tried", traps)
	}
}
