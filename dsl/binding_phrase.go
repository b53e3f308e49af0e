package dsl

import (
	"errors"
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// Phrase is text of a binding that takes values from the message, such as an argument or a file's name.
// Its parts are kept apart, so that each value can be checked for the place where it lands.
type Phrase []PhrasePart

// PhrasePart is an expression over message, or else an environment variable, or else text.
type PhrasePart struct {
	EnvPart
	Hole *expr.Program
}

func (p Phrase) readsMessage() bool {
	return slices.ContainsFunc(p, func(part PhrasePart) bool { return part.Hole != nil && len(part.Hole.Variables()) > 0 })
}

func (p Phrase) readsEnvironment() bool {
	return slices.ContainsFunc(p, func(part PhrasePart) bool { return part.Variable != "" })
}

// readPhrase takes a number or a boolean as it is written. c is as for ReadBinding.
func readPhrase(f *source.File, n *source.Node, what string, c *expr.Context) Phrase {
	if !isBindingText(f, n, what) {
		return nil
	}
	var context expr.Context
	if c != nil {
		context = *c
	}
	context.Declared, context.Keys = func(name string) bool { return name == "message" }, nil
	context.XMLFields = true
	names := []string{"message"}
	pieces, err := context.Language.Pieces(n.Text)
	f.ReportCompile(n, err, names)
	if n.Kind == source.Text && !strings.Contains(n.Text, "${") {
		f.Template(n, &context, names) // reports an expression that lacks its ${}
	}
	var phrase Phrase
	for _, piece := range pieces {
		if !piece.Hole {
			phrase = append(phrase, PhrasePart{EnvPart: EnvPart{Text: piece.Text}})
			continue
		}
		if hole := envHole.FindStringSubmatch("${" + piece.Text + "}"); hole != nil {
			phrase = append(phrase, PhrasePart{EnvPart: EnvPart{Variable: hole[1]}})
			continue
		}
		program, err := expr.Compile(piece.Text, &context)
		mistakes, _ := errors.AsType[expr.CompileErrors](err)
		for _, mistake := range mistakes {
			if mistake.Offset += piece.Offset; mistake.Unknown == "env" {
				mistake.Message, mistake.Unknown = "an environment variable must have a hole to itself: ${env.NAME}", ""
			}
		}
		f.ReportCompile(n, err, names)
		phrase = append(phrase, PhrasePart{Hole: program})
	}
	return phrase
}

// readBindingPath returns a path as it is written, with its ${env.X}, or "" after an error.
func readBindingPath(f *source.File, n *source.Node, what string) string {
	if !isBindingText(f, n, what) {
		return ""
	}
	if n.Text == "" {
		f.Errorf(n.Pos, "%s cannot be empty", what)
	}
	if _, err := SplitEnv(n.Text); err != nil {
		f.Errorf(n.Pos, "%s: %v", what, err)
		return ""
	}
	return n.Text
}

func isBindingText(f *source.File, n *source.Node, what string) bool {
	switch {
	case n.Kind == source.Null || n.Kind == source.List || n.Kind == source.Map:
		f.Errorf(n.Pos, "%s must be text, not %s", what, n.Kind)
	case strings.Contains(n.Text, "\x00"):
		f.Errorf(n.Pos, "%s cannot hold a NUL character", what)
	case n.Plain && envHole.MatchString("${"+n.Text+"}"):
		f.Errorf(n.Pos, "this is text, but reads as an expression: write ${%s} for its value, or put it in quotes to mean the text", n.Text)
	default:
		return true
	}
	return false
}

// appendVariables adds the X of each ${env.X} at or under a node.
func appendVariables(names []string, n *source.Node) []string {
	if n == nil {
		return names
	}
	before := ""
	for i, after := range strings.Split(n.Text, "${") {
		if hole := envHole.FindStringSubmatch("${" + after); i > 0 && hole != nil && !strings.HasSuffix(before, "$") {
			names = append(names, hole[1])
		}
		before = after
	}
	for _, item := range n.Items {
		names = appendVariables(names, item)
	}
	for _, entry := range n.Entries {
		names = appendVariables(names, entry.Value)
	}
	return names
}
