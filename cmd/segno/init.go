package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/segno/segno/dsl"
)

const schemaFile = "segno.schema.json"

var (
	//go:embed first/order.yaml
	firstProcess []byte
	//go:embed first/order.test.yaml
	firstTests []byte
)

func initCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a first process and its tests into this folder",
		Long: `Init writes a first process and its tests into the current folder, with the
schema from which an editor completes keys. It never overwrites a file.`,
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return c.writeFirstFiles() },
	}
}

func (c *console) writeFirstFiles() error {
	files := []struct {
		name, about string
		content     []byte
	}{
		{"order.yaml", "a process", firstProcess},
		{"order.test.yaml", "its tests", firstTests},
		{schemaFile, "what an editor completes keys from", dsl.JSONSchema()},
	}
	var written []string
	report := ""
	for _, file := range files {
		err := create(file.name, file.content)
		switch {
		case err == nil:
			written = append(written, file.name)
			report += fmt.Sprintf("wrote %-18s %s\n", file.name, file.about)
			continue
		case errors.Is(err, fs.ErrExist) && file.name == schemaFile:
			report += fmt.Sprintf("kept  %s\n", file.name)
			continue
		case errors.Is(err, fs.ErrExist):
			err = fmt.Errorf("%s exists already, so nothing was written; try an empty folder", file.name)
		}
		for _, name := range written {
			err = errors.Join(err, os.Remove(name))
		}
		return err
	}
	c.stdout.printf("%s\nNext:\n  segno run order.yaml\n  segno test\n", report)
	return nil
}

// create writes a whole new file, or none.
func create(name string, content []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}
