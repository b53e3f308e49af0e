package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/decision"
)

func schemaCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "schema [process|decision]",
		Short: "Print the JSON Schema of a process or a decision table, for editors",
		Long: `Schema prints the JSON Schema of a process. An editor with the YAML language
server completes and explains keys from it, if the process begins with this line:

  # yaml-language-server: $schema=` + schemaFile,
		Example:   "  segno schema > " + schemaFile + "\n  segno schema decision > decision.schema.json",
		Args:      cobra.MatchAll(needs(0, 1, "at most one word, process or decision"), cobra.OnlyValidArgs),
		ValidArgs: []string{"process", "decision"},
		Run: func(_ *cobra.Command, args []string) {
			schema := dsl.JSONSchema
			if slices.Contains(args, "decision") {
				schema = decision.JSONSchema
			}
			c.stdout.printf("%s", schema())
		},
	}
}
