package dsl

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/segno/segno/dsl/source"
)

const (
	// suggestionEffort is how many pairs of ordinary names may be compared in one file, after which there are no
	// more suggestions. Without it, thousands of errors among thousands of names would take quadratic time.
	suggestionEffort = 1 << 20
	// listedNames is how many of the user's names an error spells out.
	listedNames = 8
	quotedBytes = 80
)

// affordable returns as many of the choices, from the end, as there is effort left to compare.
func (c *compiler) affordable(choices []string) []string {
	return choices[len(choices)-min(len(choices), max(c.effort, 0)):]
}

func (c *compiler) nearest(word string, choices []string) (string, bool) {
	choices = c.affordable(choices)
	c.spend(len(choices), len(word))
	return source.Nearest(word, choices)
}

// spend accounts for comparisons with a word, each of which costs the square of its length.
func (c *compiler) spend(comparisons, length int) {
	length = min(length, quotedBytes)
	c.effort -= comparisons * (1 + length*length/100)
}

// misspelt is nearest for a word that may be right as it is. Short names are too much alike to tell.
func (c *compiler) misspelt(word string, choices []string) (string, bool) {
	name, ok := c.nearest(word, choices)
	digitless := func(s string) string { return strings.TrimRight(s, "0123456789") }
	return name, ok && min(len(word), len(name)) >= 3 && digitless(word) != digitless(name)
}

// unknown reports a name that is not among the choices, and returns the one that was probably meant, if any.
func (c *compiler) unknown(pos source.Pos, what, name, rule string, choices []string) string {
	if c.lost.words[name] {
		return ""
	}
	message := fmt.Sprintf("unknown %s %q: %s", what, shorten(name), rule)
	if near, ok := c.nearest(name, choices); ok {
		c.errorf(pos, "%s; did you mean %q?", message, near).Suggestion = "write " + near
		return near
	}
	if len(choices) > 0 {
		message += "; the choices are " + some(choices)
	}
	c.errorf(pos, "%s", message)
	return ""
}

// list writes words as in a sentence: a, b or c.
func list(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// some lists the first few of the user's names.
func some(names []string) string {
	shown := slices.Clone(names[:min(len(names), listedNames)])
	for i, name := range shown {
		shown[i] = shorten(name)
	}
	if more := len(names) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("%d more", more))
	}
	return list(shown, "and")
}

func shorten(text string) string { return shortenTo(text, quotedBytes) }

func shortenTo(text string, end int) string {
	if len(text) <= end {
		return text
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}
