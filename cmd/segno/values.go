package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/solo"
)

// argument is a VALUE on the command line, and the operation that it is for, if any.
type argument struct {
	// flag names it in messages.
	flag      string
	operation string
	text      string
}

// arguments returns what --input and --send give a process, in the order in which it is to have them.
func arguments(p *segno.Process, inputs, sends []string) ([]argument, error) {
	var all []argument
	starts := solo.Starts(p)
	switch {
	case len(inputs) > 1:
		return nil, usagef("--input can be given only once; to send several messages, use --send OP=VALUE")
	case len(inputs) == 1 && len(starts) > 1:
		return nil, usagef("%s is started by %s, so say which: use --send %s=VALUE in place of --input", p.Name, either(starts), starts[0])
	case len(inputs) == 1:
		all = append(all, argument{"--input", strings.Join(starts, ""), inputs[0]})
	}
	operations := slices.Sorted(maps.Keys(p.Operations))
	for i, send := range sends {
		operation, text, hasValue := strings.Cut(send, "=")
		if len(operations) == 0 {
			return nil, usagef("--send: %s receives no messages; give it a value with --input", p.Name)
		}
		if p.Operations[operation] == nil {
			return nil, usagef("--send needs OP=VALUE, and %s has no operation %.60q%s", p.Name, operation, choices(operation, operations))
		}
		if !hasValue {
			text = "null"
		}
		flag := "--send " + operation
		if len(sends) > 1 {
			flag += fmt.Sprintf(" (%d of %d)", i+1, len(sends))
		}
		all = append(all, argument{flag, operation, text})
	}
	readsStdin := func(a argument) bool { return a.text == "@-" }
	if first := slices.IndexFunc(all, readsStdin); first >= 0 && slices.ContainsFunc(all[first+1:], readsStdin) {
		return nil, usagef("@- can be given only once, as it reads all of standard input")
	}
	return all, nil
}

func either(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// value reads the argument, and no more of a file than it takes to see that it is past the limit.
func (a argument) value(limit int) (segno.Value, error) {
	var from io.Reader = strings.NewReader(a.text)
	where := a.flag
	switch name, isFile := strings.CutPrefix(a.text, "@"); {
	case a.text == "@":
		return segno.Value{}, usagef("%s: @ needs the name of a file, or - for standard input", a.flag)
	case a.text == "@-":
		from, where = os.Stdin, where+": standard input"
	case isFile:
		file, err := os.Open(name)
		if err != nil {
			return segno.Value{}, fmt.Errorf("%s: %w", a.flag, err)
		}
		defer file.Close()
		from, where = file, where+": "+name
	}
	data, err := io.ReadAll(io.LimitReader(from, int64(limit)+1))
	if err != nil {
		return segno.Value{}, fmt.Errorf("%s: %w", where, cause(err))
	}
	if len(data) > limit {
		return segno.Value{}, fmt.Errorf("%s: it is larger than the limit of %d bytes; raise that with --limit message-size=SIZE", where, limit)
	}
	value, err := segno.ParseValue(data)
	if err != nil {
		return segno.Value{}, fmt.Errorf("%s: %w%s", where, err, a.hint())
	}
	return value, nil
}

var (
	looksLikeData = regexp.MustCompile(`^\s*([\[{"<]|$)`)
	unquotedKey   = regexp.MustCompile(`^[\s\[]*\{[^"]*:[^"]*$`)
)

// hint guesses what was meant by an argument that is neither JSON nor XML.
func (a argument) hint() string {
	const indent = "\n  "
	if strings.HasPrefix(a.text, "@") {
		return ""
	}
	if info, err := os.Stat(a.text); err == nil && !info.IsDir() {
		return indent + "to read that file, write @" + a.text
	}
	switch {
	case unquotedKey.MatchString(a.text):
		return indent + `JSON needs double quotes around keys and text, and single quotes keep them from the shell: '{"id": "A"}'`
	case looksLikeData.MatchString(a.text):
		return ""
	case len(a.text) > 60 || strings.Contains(a.text, "'"):
		return indent + `if it is text, quote it as JSON: '"like this"'`
	}
	return indent + "if it is text, quote it as JSON: '" + string(expr.JSON(a.text)) + "'"
}
