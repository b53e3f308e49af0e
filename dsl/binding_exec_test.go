package dsl_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

// wantOneMistakeEach checks that each entry, written after the prefix, gets one error with those words.
func wantOneMistakeEach(t *testing.T, prefix string, mistakes map[string]string) {
	t.Helper()
	for entry, want := range mistakes {
		_, err := dsl.ParseBindings("b.yaml", []byte(prefix+entry), source.Limits{})
		if es, _ := errors.AsType[source.Errors](err); len(es) != 1 || !strings.Contains(es.Error(), want) {
			t.Errorf("%s: got %v, want one error with %s", entry, err, want)
		}
	}
}

func TestExecMistakes(t *testing.T) {
	wantOneMistakeEach(t, "partners:\n  p: ", map[string]string{
		`{exec: ./a.sh -x}`:                     "no shell",
		`{exec: []}`:                            "list of a program",
		`{exec: [""]}`:                          "cannot be empty",
		`{exec: ["./${message.tool}"]}`:         "the program: the only expression",
		`{exec: [a, [b]]}`:                      "must be text",
		`{exec: [a, "\0"]}`:                     "NUL",
		`{exec: [a, message.id]}`:               "${message.id}",
		`{exec: [a, env.KEY]}`:                  "${env.KEY}",
		`{exec: [a, "x${mesage}"]}`:             `2:21: unknown variable "mesage"; did you mean "message"?`,
		`{exec: [a, "${message"]}`:              "never closed",
		`{exec: [a, "${upper(env.A)}"]}`:        "hole to itself",
		`{exec: [a], dir: "${message.dir}"}`:    "${env.NAME}",
		`{exec: [a], env: {a=b: c}}`:            "valid name",
		`{exec: [a], env: {SEGNO_TOKEN: a}}`:    "never passed",
		`{exec: [a], env: {SEGNO_INSTANCE: a}}`: "each call",
		`{exec: [a], faults: {0: a}}`:           "exit code",
		`{exec: [a], faults: {3: }}`:            "name of a fault",
	})
}
