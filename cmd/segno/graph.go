package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/segno/segno"
	"github.com/segno/segno/graph"
)

func graphCommand(c *console) *cobra.Command {
	var output string
	var limits limits
	format := oneOf{kind: "format", words: []string{"svg", "mermaid"}}
	cmd := &cobra.Command{
		Use:   "graph FILE",
		Short: "Draw a process, as SVG or Mermaid",
		Long: `Graph draws a process in BPMN's shapes. It needs no other program.

The format is SVG, or Mermaid if the output's name ends in .mmd, .mermaid or .md.
In a .md file the chart is fenced, so that it shows as a picture.`,
		Example:           "  segno graph order.yaml -o order.svg\n  segno graph order.yaml --format mermaid",
		Args:              needs(1, 1, "one process file, as in 'segno graph order.yaml -o order.svg'"),
		ValidArgsFunction: completeYAML,
		RunE: func(_ *cobra.Command, args []string) error {
			if isSameFile(args[0], output) {
				return usagef("%s is the process itself; give the diagram another name", output)
			}
			extension := strings.ToLower(filepath.Ext(output))
			if format.word == "" {
				switch extension {
				case "", ".svg":
				case ".mmd", ".mermaid", ".md":
					format.word = "mermaid"
				default:
					return usagef("%s names no format that graph writes; end it in .svg or .mmd, or give --format", output)
				}
			}
			process, err := loadProcess(segno.Loader{Limits: limits.files}, args[0])
			if err != nil {
				return err
			}
			var diagram []byte
			switch {
			case format.word != "mermaid":
				diagram = graph.SVG(process)
			case extension == ".md":
				diagram = fmt.Appendf(nil, "```mermaid\n%s```\n", graph.Mermaid(process))
			default:
				diagram = graph.Mermaid(process)
			}
			if output == "" {
				_, err = c.stdout.Write(diagram)
				return err
			}
			if err := replaceFile(output, diagram); err != nil {
				return fmt.Errorf("cannot write %s: %w", output, cause(err))
			}
			return nil
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the diagram to this `FILE`, not to standard output")
	format.offer(cmd, "format", "what to write")
	limits.offer(cmd, limits.ofFiles())
	return cmd
}
