// Package xmltool validates XML against schemas with xmllint, and transforms it with xsltproc. Each run has a
// private folder that holds only the files of its schema or stylesheet.
package xmltool

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// Tools validate and transform XML, for any number of goroutines at once.
type Tools interface {
	// Validate returns Violations if the document does not fit the schema. Any other error is no verdict on it.
	Validate(ctx context.Context, schema *xmlfile.Set, document *xmltree.Node) error
	// Transform returns XML or text, of at most limit bytes. Unless the error is ErrCannotRun, the transformation has failed.
	Transform(ctx context.Context, sheet *xmlfile.Sheet, source *xmltree.Node, params map[string]any, limit int) (expr.Value, error)
}

// ErrCannotRun means that a program could not be started.
var ErrCannotRun = errors.New("cannot be run")

// Programs are the Tools that run xmllint and xsltproc, found in PATH.
type Programs struct {
	// Deadline is how long one run may take. Zero means 30 seconds.
	Deadline time.Duration
}

type program struct{ name, debianPackage string }

var (
	xmllint  = program{"xmllint", "libxml2-utils"}
	xsltproc = program{"xsltproc", "xsltproc"}
)

// complaintBytes is how much of a program's standard error is kept.
const complaintBytes = 256 << 10

// job is one run of a program.
type job struct {
	program
	files *xmlfile.Set
	// extra has further files, by their paths from the process's folder.
	extra map[string]string
	args  []string
	input string
	limit int
}

type outcome struct {
	status     int
	output     []byte
	complaints string
}

// folder is the process's folder, from the one in which the program runs. It is so deep that no reference leads out of that.
func folder(files *xmlfile.Set) string { return strings.Repeat("_/", files.Reach+1) }

// place is the path by which the program knows a file.
func place(files *xmlfile.Set, file string) string { return "./" + path.Join(folder(files), file) }

func (p Programs) run(ctx context.Context, j job) (outcome, error) {
	executable, err := exec.LookPath(j.name)
	if err != nil {
		return outcome{}, fmt.Errorf("the program %s %w: it is not installed, or not in PATH (on Debian and Ubuntu: apt-get install %s)", j.name, ErrCannotRun, j.debianPackage)
	}
	dir, err := os.MkdirTemp("", "segno-xml-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = j.stage(dir)
	}
	if err != nil {
		return outcome{}, fmt.Errorf("the program %s %w: %w", j.name, ErrCannotRun, err)
	}
	deadline := cmp.Or(p.Deadline, 30*time.Second)
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, fmt.Errorf("%s did not end within %s", j.name, deadline))
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	output := &bounded{room: j.limit, full: func() { stop(fmt.Errorf("the result is larger than %d bytes", j.limit)) }}
	complaints := &bounded{room: complaintBytes, full: func() {}}
	cmd := exec.CommandContext(ctx, executable, j.args...)
	// With no variable at all, libxml2 would read the machine's catalog.
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, []string{"XML_CATALOG_FILES="}, time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(j.input), output, complaints
	// The program is tied to the thread that starts it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err = start(cmd); err == nil {
		err = cmd.Wait()
	}
	switch {
	case ctx.Err() != nil:
		return outcome{}, context.Cause(ctx)
	case cmd.ProcessState == nil:
		return outcome{}, fmt.Errorf("the program %s %w: %w", j.name, ErrCannotRun, err)
	case !cmd.ProcessState.Exited() || err != nil && cmd.ProcessState.Success():
		return outcome{}, fmt.Errorf("%s failed: %w", j.name, err)
	}
	return outcome{cmd.ProcessState.ExitCode(), output.kept.Bytes(), complaints.kept.String()}, nil
}

func (j *job) stage(dir string) error {
	for _, files := range []map[string]string{j.files.Texts, j.extra} {
		for file, text := range files {
			name := filepath.Join(dir, filepath.FromSlash(place(j.files, file)))
			if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
				return err
			}
			if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}

// bounded keeps the start of what is written to it.
type bounded struct {
	kept bytes.Buffer
	room int
	full func()
}

func (b *bounded) Write(data []byte) (int, error) {
	n := min(len(data), b.room)
	b.kept.Write(data[:n])
	if b.room -= n; n < len(data) {
		b.full()
	}
	return len(data), nil
}

// failure is what the program has said, on one line and with the files' own names.
func (o outcome) failure(j job) error {
	var lines []string
	for line := range strings.Lines(o.complaints) {
		if !strings.Contains(line, driverFile) && line != "no result for -\n" {
			lines = append(lines, line)
		}
	}
	said := strings.NewReplacer("./"+folder(j.files), "", folder(j.files), "").Replace(strings.Join(lines, ""))
	return fmt.Errorf("%s: %s", j.name, cmp.Or(oneLine(said, 1000), fmt.Sprint("exit status ", o.status)))
}

func oneLine(text string, most int) string {
	if text = strings.Join(strings.Fields(text), " "); len(text) > most {
		text = text[:most/2] + "…" + text[len(text)-most/2:]
	}
	return strings.ToValidUTF8(text, "")
}
