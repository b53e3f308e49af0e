// Command segno checks, tests, runs and serves Segno's processes.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// The exit codes besides 0.
const (
	exitFailure = 1
	exitUsage   = 2
)

// errReported is the error of a command that has failed, and has said why.
var errReported = errors.New("the failure has been reported")

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() { os.Exit(execute(os.Args[1:])) }

func execute(args []string) int {
	c := newConsole()
	root := rootCommand(c)
	root.SetArgs(args)
	// Whatever goes wrong before a command starts is wrong usage.
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	cmd, err := root.ExecuteC()

	code := 0
	if _, wrong := errors.AsType[usageError](err); wrong || err != nil && !started {
		c.complain(err)
		c.stderr.printf("Run '%s --help' for usage.\n", cmd.CommandPath())
		code = exitUsage
	} else if err != nil {
		if !errors.Is(err, errReported) && !errors.Is(err, c.stdout.err) {
			c.complain(err)
		}
		code = exitFailure
	}
	if c.stdout.err != nil {
		c.notef("cannot write to standard output: %v", cause(c.stdout.err))
		code = max(code, exitFailure)
	}
	return code
}

func rootCommand(c *console) *cobra.Command {
	root := &cobra.Command{
		Use:   "segno",
		Short: "Check, test, run and serve workflows that are written in YAML",
		Long: `Segno checks, tests, runs and serves workflows that are written in YAML.
To begin, run 'segno init' in an empty folder.

It exits with 0 on success, with 1 if a file is invalid, a test failed, an
instance did not complete or a server refused, and with 2 on wrong usage.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.SetVersionTemplate("segno {{.Version}}\n")
	group(root, "Writing processes:", checkCommand(c), runCommand(c), testCommand(c), exploreCommand(c), initCommand(c), importCommand(c), graphCommand(c), schemaCommand(c))
	group(root, "Serving them:", serveCommand(c), backupCommand(c), storeCommand(c))
	group(root, "Talking to a server:", startCommand(c), sendCommand(c), publishCommand(c), listCommand(c), showCommand(c), historyCommand(c), messagesCommand(c), resendCommand(c),
		tasksCommand(c), milestonesCommand(c))
	group(root, "Steering a server's instances:", instanceCommands(c)...)
	root.AddCommand(versionCommand(c))
	refuseUnknownTopics(root)
	return root
}

func group(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// refuseUnknownTopics makes wrong usage of what cobra's own commands would answer with help and success.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.Args = cobra.ArbitraryArgs
			cmd.RunE = func(*cobra.Command, []string) error {
				return usagef("completion needs a shell: bash, zsh, fish or powershell")
			}
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				if _, _, err := root.Find(args); err != nil {
					return usagef("there is no help on %q", strings.Join(args, " "))
				}
				return nil
			}
		}
	}
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usagef("%s takes no arguments, but was given %q", cmd.Name(), args[0])
	}
	return nil
}

func completeYAML(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt
}
