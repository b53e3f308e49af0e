package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/segno/segno"

var (
	runCommand = regexp.MustCompile(`(?m)^(?:\$ )?go (run \./cmd/segno run samples/[^#\n]*)`)
	clock      = regexp.MustCompile(`(\d{4}-\d\d-\d\dT)?\d\d:\d\d:\d\d(\.\d+)?Z?`)
)

// TestReadmeCommand runs the README's first sample. What is shown may be its output, or its trace and then its output.
func TestReadmeCommand(t *testing.T) {
	code, output := readmeExample(t, "that runs a sample", func(b block) bool { return runCommand.MatchString(b.text) })
	stdout, stderr := runGo(t, root, strings.Fields(runCommand.FindStringSubmatch(code.text)[1])...)
	timeless := func(text string) string { return clock.ReplaceAllString(text, "TIME") }
	if stdout != output.text && timeless(stderr+stdout) != timeless(output.text) {
		t.Errorf("README.md:%d: the command prints\n%s%s\nbut the page shows\n%s", output.line, stderr, stdout, output.text)
	}
}

// TestReadmeProgram builds the README's program as its reader would, in a module of its own.
func TestReadmeProgram(t *testing.T) {
	isProgram := regexp.MustCompile(`(?m)^package main$`).MatchString
	code, output := readmeExample(t, "with package main", func(b block) bool { return b.language == "go" && isProgram(b.text) })
	repository, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), data, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(folder, "main.go"), []byte(code.text), 0o600); err != nil {
		t.Fatal(err)
	}
	runGo(t, folder, "mod", "edit", "-module=example", "-require="+module+"@v0.0.0", "-replace="+module+"="+repository)
	// The engine's dependencies are in the module cache, as this test was built with them.
	t.Setenv("GOPROXY", "off")
	if stdout, _ := runGo(t, folder, "run", "."); stdout != output.text {
		t.Errorf("README.md:%d: the program prints\n%s\nbut the page shows\n%s", output.line, stdout, output.text)
	}
}

// readmeExample returns the README's first wanted block, and the first block of output after it.
func readmeExample(t *testing.T, what string, wanted func(block) bool) (code, output block) {
	t.Helper()
	blocks := readPage(t, "README.md").blocks
	i := slices.IndexFunc(blocks, wanted)
	if i < 0 {
		t.Fatalf("README.md has no block %s", what)
	}
	j := slices.IndexFunc(blocks[i+1:], func(b block) bool { return b.language == "text" || b.language == "json" })
	if j < 0 {
		t.Fatalf("README.md:%d: no text or json block follows with the output", blocks[i].line)
	}
	return blocks[i], blocks[i+1+j]
}

func runGo(t *testing.T, folder string, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, &out, &errs
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	if err := cmd.Run(); err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &errs)
	}
	return out.String(), regexp.MustCompile(`(?m)^go: downloading .*\n`).ReplaceAllString(errs.String(), "")
}
