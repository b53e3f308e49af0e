package dsl

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// ExecBinding runs a program for each call.
type ExecBinding struct {
	// Program and Dir are as written: SplitEnv finds their ${env.X}. Dir may be empty.
	Program, Dir string
	Arguments    []Phrase
	Env          map[string]Phrase
	// Faults names the fault for an exit code.
	Faults map[int]string
}

var execBinding = connector{
	name: "exec",
	keys: object{
		"exec": object{
			"type":        "array",
			"minItems":    1,
			"items":       object{"type": []any{"string", "number", "boolean"}},
			"description": "A program and its arguments, run with no shell. An argument may hold ${message…} and ${env.NAME}.",
		},
		"env": object{
			"type":                 []any{"object", "null"},
			"description":          "Variables to add to the program's environment. A value may hold ${message…} and ${env.NAME}.",
			"propertyNames":        object{"pattern": execVariableName.String()},
			"additionalProperties": object{"type": []any{"string", "number", "boolean"}},
		},
		"dir": object{"type": "string", "description": "The folder that the program runs in (that of this file)."},
		"faults": object{
			"type":                 []any{"object", "null"},
			"description":          "The fault to raise for an exit code.",
			"propertyNames":        object{"pattern": "^[1-9][0-9]*$"},
			"additionalProperties": object{"type": "string"},
		},
	},
	read: func(f *source.File, n *source.Node, c *expr.Context) any {
		b := &ExecBinding{Env: readExecEnv(f, n.Get("env"), c), Faults: readExecFaults(f, n.Get("faults"))}
		if dir := n.Get("dir"); dir != nil {
			b.Dir = readBindingPath(f, dir, "dir")
		}
		command := n.Get("exec")
		if len(command.Items) == 0 {
			f.Errorf(command.Pos, "exec must be a list of a program and its arguments, such as [./price.sh, --net]: no shell splits a line")
			return b
		}
		b.Program = readBindingPath(f, command.Items[0], "the program")
		for _, argument := range command.Items[1:] {
			b.Arguments = append(b.Arguments, readPhrase(f, argument, "an argument", c))
		}
		checkScripts(f, b, command.Items[1:])
		return b
	},
}

var (
	execVariableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

	execCallVariables  = []string{"SEGNO_OPERATION", "SEGNO_IDEMPOTENCY_KEY", "SEGNO_INSTANCE", "SEGNO_PROCESS", "SEGNO_ATTEMPT", "TRACEPARENT", "TRACESTATE"}
	execTokenVariables = []string{"SEGNO_TOKEN", "SEGNO_SEND_TOKEN"}
)

func readExecEnv(f *source.File, n *source.Node, c *expr.Context) map[string]Phrase {
	env := map[string]Phrase{}
	for _, entry := range bindingEntries(f, n, "env", "a variable's name to its value") {
		name := entry.Key.Text
		switch {
		case !execVariableName.MatchString(name):
			f.Errorf(entry.Key.Pos, "%q is not a valid name for an environment variable", name)
		case slices.Contains(execCallVariables, strings.ToUpper(name)):
			f.Errorf(entry.Key.Pos, "%s is set for each call, and cannot be set in a binding", name)
		case slices.Contains(execTokenVariables, strings.ToUpper(name)):
			f.Errorf(entry.Key.Pos, "%s is never passed to a program", name)
		}
		env[name] = readPhrase(f, entry.Value, "the variable "+name, c)
	}
	return env
}

func readExecFaults(f *source.File, n *source.Node) map[int]string {
	faults := map[int]string{}
	for _, entry := range bindingEntries(f, n, "faults", "an exit code to a fault's name") {
		code, err := strconv.Atoi(entry.Key.Text)
		if err != nil || code < 1 || strconv.Itoa(code) != entry.Key.Text {
			f.Errorf(entry.Key.Pos, "%q is not an exit code, a whole number from 1", entry.Key.Text)
		}
		faults[code] = readBindingFaultName(f, entry.Value)
	}
	return faults
}
