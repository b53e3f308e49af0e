package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/segno/segno"
	"github.com/segno/segno/bpel"
	"github.com/segno/segno/dsl/source"
)

func importCommand(c *console) *cobra.Command {
	var output string
	var asJSON bool
	var limits limits
	cmd := &cobra.Command{
		Use:   "import FILE.bpel",
		Short: "Turn a WS-BPEL 2.0 process into YAML",
		Long: `Import turns a WS-BPEL 2.0 process into YAML, which refers to the process's WSDL,
XSD and XSLT files where they are.

It reports every rule of the standard that the process breaks, and then writes
nothing. A warning does not stop it. Both go to standard error.`,
		Example: "  segno import order.bpel -o order.yaml",
		Args:    needs(1, 1, "one WS-BPEL file, as in 'segno import order.bpel -o order.yaml'"),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return []string{"bpel"}, cobra.ShellCompDirectiveFilterFileExt
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if isSameFile(args[0], output) {
				return usagef("%s is the process itself; give the YAML another name", output)
			}
			result, err := bpel.Import(segno.Loader{Limits: limits.files}, args[0], filepath.Dir(output))
			if err != nil {
				return err
			}
			switch {
			case !asJSON:
				c.stderr.render(rendered(result.Findings))
			case output == "":
				printImportFindings(c.stderr, result.Findings)
			default:
				printImportFindings(c.stdout, result.Findings)
			}
			switch {
			case result.YAML == nil:
				return errReported
			case output == "":
				_, err = c.stdout.Write(result.YAML)
				return err
			}
			if err := replaceFile(output, result.YAML); err != nil {
				return fmt.Errorf("cannot write %s: %w", output, cause(err))
			}
			return nil
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the YAML to this `FILE`, not to standard output")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a list of {file, line, column, message, rule, warning}; with -o, on standard output")
	limits.offer(cmd, limits.ofFiles())
	return cmd
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func rendered(findings []bpel.Finding) (all source.Errors) {
	for _, f := range findings {
		e := &source.Error{Pos: f.Pos, Message: f.Text(), SourceLine: f.SourceLine}
		if f.Warning {
			e.Message = "warning: " + e.Message
		}
		all = append(all, e)
	}
	return all
}

func printImportFindings(to *stream, findings []bpel.Finding) {
	type importFinding struct {
		finding
		Rule    string `json:"rule"`
		Warning bool   `json:"warning"`
	}
	all := []importFinding{}
	for _, f := range findings {
		item := importFinding{finding: finding{File: f.Pos.File, Line: f.Pos.Line, Column: f.Pos.Col, Message: f.Text()}, Warning: f.Warning}
		if f.Rule != 0 {
			item.Rule = f.Rule.String()
		}
		all = append(all, item)
	}
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(all) // the stream keeps its error
}

// replaceFile leaves a file either as it was or with all of data. A link to it stays, and so do its permissions.
func replaceFile(name string, data []byte) error {
	info, err := os.Stat(name)
	mode := fs.FileMode(0o666)
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		return os.WriteFile(name, data, mode)
	default:
		mode = info.Mode().Perm()
		if name, err = filepath.EvalSymlinks(name); err != nil {
			return err
		}
	}
	partial, err := os.OpenFile(filepath.Join(filepath.Dir(name), "."+rand.Text()+".partial"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = partial.Write(data)
	if err = cmp.Or(err, partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), name)
}
