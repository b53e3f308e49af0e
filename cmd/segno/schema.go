package main

import (
	"github.com/spf13/cobra"

	"github.com/segno/segno/dsl"
)

func schemaCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a process, for editors",
		Long: `Schema prints the JSON Schema of a process. An editor with the YAML language
server completes and explains keys from it, if the process begins with this line:

  # yaml-language-server: $schema=` + schemaFile,
		Example:           "  segno schema > " + schemaFile,
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		Run:               func(*cobra.Command, []string) { c.stdout.printf("%s", dsl.JSONSchema()) },
	}
}
