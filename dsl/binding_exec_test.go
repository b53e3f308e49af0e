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

func TestAMessageIsNeverAScript(t *testing.T) {
	binding := func(command string) string {
		return "{exec: [" + strings.NewReplacer("HOLE", `"echo ${message.a}"`, "ENV", `"${env.A}"`).Replace(command) + "]}"
	}
	refused := map[string]string{binding("sh, -c, HOLE"): `sh would run what the message holds as code; pass it as a later argument and use "$1"`}
	for _, command := range []string{
		"/bin/bash, -ec, HOLE", "dash, -c, -e, HOLE", "zsh, -c, --, HOLE", "bash, --norc, -euo, pipefail, -c, HOLE", "ksh, +x, -ce, HOLE",
		"/usr/bin/env, -i, A=b, sh, -c, HOLE", "env, -S, HOLE", "busybox, ash, -c, HOLE", "timeout, 5, env, python3.12, -W, error, -uc, HOLE",
		`python, "-cprint(${message})"`, "node, -e, HOLE", "node, -p, -e, HOLE", "node, -pe, HOLE", `node, -r, a, "--eval=${message}"`,
		"perl, -MData::Dumper, -e, a, -le, HOLE", "ruby, -rjson, -e, HOLE",
		`'C:\Windows\CMD.EXE', /d, /C, echo, HOLE`, "pwsh, -NoProfile, -Command, echo, HOLE", "powershell, a.ps1, HOLE",
	} {
		refused[binding(command)] = "as code"
	}
	wantOneMistakeEach(t, "partners:\n  p: ", refused)
	for _, command := range []string{
		`sh, -c, 'echo "$1"', sh, HOLE`, "sh, -c, ENV", "sh, a.sh, -c, HOLE", "bash, -e, HOLE", "sh, -c", "env", "grep, -c, HOLE",
		`env, "A=${message}", sh, -c, a, HOLE`, "python, -c, a, -c, HOLE", "python, -m, a, -c, HOLE", "node, a.js, -e, HOLE",
		"perl, -e, a, HOLE", "perl, -Mfeature, HOLE", "powershell, -File, a.ps1, -c, HOLE", "pwsh, a.ps1, HOLE",
	} {
		if _, err := dsl.ParseBindings("b.yaml", []byte("partners:\n  p: "+binding(command)), source.Limits{}); err != nil {
			t.Errorf("%s: %v", command, err)
		}
	}
}
