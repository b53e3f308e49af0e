package dsl

import (
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
)

// interpreter is a program that runs some of its arguments as code.
type interpreter struct {
	// scripts returns the indexes of those arguments. One may be past the last.
	scripts func(arguments []string) []int
	advice  string
}

var (
	posixShell = interpreter{shellScript, `pass it as a later argument and use "$1", as in [sh, -c, 'echo "$1"', sh, "${message.a}"]`}
	python     = interpreter{options{code: "c", last: "cm", valued: "WX"}.scripts, `pass it as a later argument and use sys.argv[1], as a shell would "$1"`}
	nodeJS     = interpreter{options{
		code: "ep", valued: "rC", longCode: []string{"--eval", "--print", "-pe"},
		longValued: []string{"--require", "--import", "--input-type", "--loader", "--conditions", "--env-file"},
	}.scripts, `pass it as a later argument and use process.argv[1], as a shell would "$1"`}

	envSplit = interpreter{options{code: "S", valued: "uC", longCode: []string{"--split-string"}}.scripts, posixShell.advice}

	interpreters = map[string]interpreter{
		"sh": posixShell, "bash": posixShell, "dash": posixShell, "zsh": posixShell, "ksh": posixShell, "ash": posixShell,
		"python": python, "node": nodeJS, "nodejs": nodeJS,
		"perl":       {options{code: "eE", valued: "I", attached: "MmFixCdDV"}.scripts, `pass it as a later argument and use $ARGV[0], as a shell would "$1"`},
		"ruby":       {options{code: "e", valued: "IrCE", attached: "FixW"}.scripts, `pass it as a later argument and use ARGV[0], as a shell would "$1"`},
		"cmd":        {cmdScript, "later arguments are code too: read the message from stdin"},
		"powershell": {powerShellScript(true), powerShellAdvice},
		"pwsh":       {powerShellScript(false), powerShellAdvice},
	}

	// launchers run the program that one of their arguments names.
	launchers = []string{"env", "busybox", "sudo", "doas", "nice", "nohup", "timeout"}
)

const powerShellAdvice = "pass it as a later argument of a script that -File names, or in env and use $env:NAME"

// checkScripts refuses a value from the message in an argument that would be run as code.
func checkScripts(f *source.File, b *ExecBinding, nodes []*source.Node) {
	words := make([]string, len(b.Arguments))
	for i, argument := range b.Arguments {
		words[i] = sampleOf(argument)
	}
	name, first := programName(b.Program), 0
	refuse := func(runs interpreter) {
		for _, i := range runs.scripts(words[first:]) {
			if i += first; i < len(words) && b.Arguments[i].readsMessage() {
				f.Errorf(nodes[i].Pos, "%s would run what the message holds as code; %s", name, runs.advice)
			}
		}
	}
	if name == "env" {
		refuse(envSplit)
	}
	if slices.Contains(launchers, name) {
		for ; first < len(words) && interpreters[name].scripts == nil; first++ {
			name = programName(words[first])
		}
	}
	if runs, ok := interpreters[name]; ok {
		refuse(runs)
	}
}

// programName makes python of /usr/bin/python3.12 and of C:\Python\Python.exe.
func programName(path string) string {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	return strings.TrimRight(strings.TrimSuffix(name, ".exe"), "0123456789.")
}

// shellScript finds the first operand, which is the script if c is among the options before it.
func shellScript(arguments []string) []int {
	inline, i := false, 0
	for ; i < len(arguments) && strings.IndexAny(arguments[i], "-+") == 0; i++ {
		option := arguments[i]
		if option == "-" || option == "--" {
			i++
			break
		}
		if option == "--rcfile" || option == "--init-file" {
			i++
		} else if !strings.HasPrefix(option, "--") {
			inline = inline || strings.Contains(option, "c")
			i += strings.Count(strings.ToLower(option), "o") // as in -o pipefail
		}
	}
	if !inline {
		return nil
	}
	return []int{i}
}

// options are those of an interpreter whose script is the value of an option.
type options struct {
	// These are letters. The value of code and valued is the rest of the argument, or else the next one; that
	// of attached is only the rest. After one of last, no argument is an option.
	code, valued, attached, last string
	longCode, longValued         []string
}

func (o options) scripts(arguments []string) (found []int) {
	for i := 0; i < len(arguments) && strings.HasPrefix(arguments[i], "-") && arguments[i] != "--"; i++ {
		name, _, joined := strings.Cut(arguments[i], "=")
		code, last := slices.Contains(o.longCode, name), false
		if !code && !slices.Contains(o.longValued, name) {
			at := strings.IndexAny(name, o.code+o.valued+o.attached+o.last)
			if at < 0 || strings.HasPrefix(name, "--") {
				continue
			}
			letter := name[at : at+1]
			code, last = strings.Contains(o.code, letter), strings.Contains(o.last, letter)
			joined = at+1 < len(arguments[i]) || strings.Contains(o.attached, letter)
		}
		// In node -p -e SCRIPT, the first option has no value.
		if !joined && (i+1 == len(arguments) || arguments[i+1] != "-e") {
			i++
		}
		if code {
			found = append(found, i)
		}
		if last {
			break
		}
	}
	return found
}

func cmdScript(arguments []string) []int {
	return indexesFrom(slices.IndexFunc(arguments, func(argument string) bool {
		argument = strings.ToLower(argument)
		return strings.HasPrefix(argument, "/") && (strings.Contains(argument, "/c") || strings.Contains(argument, "/k"))
	}), arguments)
}

// powerShellScript finds all from -Command on. Windows PowerShell takes that for granted unless it is given -File.
func powerShellScript(byDefault bool) func([]string) []int {
	return func(arguments []string) []int {
		for i, argument := range arguments {
			if len(argument) < 2 || argument[0] != '-' && argument[0] != '/' {
				continue
			}
			switch option := strings.ToLower(strings.TrimPrefix(argument[1:], "-")); {
			case strings.HasPrefix("file", option):
				return nil
			case strings.HasPrefix("command", option), strings.HasPrefix("encodedcommand", option):
				return indexesFrom(i, arguments)
			}
		}
		if byDefault {
			return indexesFrom(0, arguments)
		}
		return nil
	}
}

func indexesFrom(first int, arguments []string) (indexes []int) {
	for i := first; 0 <= i && i < len(arguments); i++ {
		indexes = append(indexes, i)
	}
	return indexes
}
