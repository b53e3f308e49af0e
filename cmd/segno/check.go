package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/segno/segno/internal/survey"
)

func checkCommand(c *console) *cobra.Command {
	var asJSON bool
	var limits limits
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Report every mistake in processes, test files and bindings",
		Long: `Check reports every mistake in processes, test files and bindings, and runs nothing.

A folder is searched for *.yaml and *.yml, with all below it. There, what is
hidden is passed over, and so is YAML that is plainly not Segno's.`,
		Example: "  segno check order.yaml\n  segno check --json .",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("check needs a file or a folder, as in 'segno check .'")
			}
			return nil
		},
		ValidArgsFunction: completeYAML,
		RunE: func(_ *cobra.Command, paths []string) error {
			report := survey.Check(paths, limits.files)
			if asJSON {
				if err := c.printFindings(report); err != nil {
					return err
				}
			} else {
				c.printReport(report)
			}
			if !report.Clean() {
				return errReported
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a list of {file, line, column, message, suggestion}")
	limits.offer(cmd, limits.ofFiles())
	return cmd
}

func (c *console) printReport(report survey.Report) {
	c.stdout.render(report.Mistakes)
	for _, err := range report.Unchecked {
		c.complain(err)
	}
	if c.stdout.terminal && report.Files > 0 {
		c.stdout.printf("%s checked, %s\n", count(report.Files, "file"), count(len(report.Mistakes)+len(report.Unchecked), "error"))
	}
}

// finding is an item of --json. Line and Column are 0 if the path could not be checked at all.
type finding struct {
	File       string `json:"file"`
	Line       int    `json:"line"`
	Column     int    `json:"column"`
	Message    string `json:"message"`
	Suggestion string `json:"suggestion"`
}

func (c *console) printFindings(report survey.Report) error {
	findings := []finding{}
	for _, e := range suggestLimits(report.Mistakes) {
		findings = append(findings, finding{e.Pos.File, e.Pos.Line, e.Pos.Col, e.Message, e.Suggestion})
	}
	for _, err := range report.Unchecked {
		findings = append(findings, finding{File: err.Path, Message: err.Err.Error()})
	}
	encoder := json.NewEncoder(c.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(findings)
}
