package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/trace"
)

// console is where a command prints: results on stdout, and all else on stderr.
type console struct{ stdout, stderr *stream }

func newConsole() *console { return &console{newStream(os.Stdout), newStream(os.Stderr)} }

// stream keeps the first error of writing, so that it need be looked at only once, at the end.
type stream struct {
	file             *os.File
	terminal, colour bool

	mu  sync.Mutex
	err error
}

func newStream(file *os.File) *stream {
	terminal := term.IsTerminal(int(file.Fd()))
	return &stream{file: file, terminal: terminal, colour: wantsColour(terminal)}
}

func wantsColour(terminal bool) bool {
	return terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func (s *stream) Write(data []byte) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		n, s.err = s.file.Write(data)
	}
	return n, s.err
}

func (s *stream) printf(format string, args ...any) { fmt.Fprintf(s, format, args...) }

func (s *stream) render(mistakes source.Errors) { suggestLimits(mistakes).Render(s, s.colour) }

// style is a terminal's code for a way to show text.
type style string

const (
	bold  style = "1"
	faint style = "2"
	red   style = "31"
	green style = "32"
)

func (s *stream) paint(with style, text string) string {
	if !s.colour {
		return text
	}
	return "\x1b[" + string(with) + "m" + text + "\x1b[0m"
}

// notef writes one line to stderr.
func (c *console) notef(format string, args ...any) {
	c.stderr.printf("%s %s\n", c.stderr.paint(bold, "segno:"), trace.Printable(fmt.Sprintf(format, args...)))
}

// complain writes an error to stderr.
func (c *console) complain(err error) {
	if mistakes, ok := errors.AsType[source.Errors](err); ok {
		c.stderr.render(mistakes)
		return
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(describe(err)), "\n")
	c.notef("%s", first)
	for line := range strings.Lines(rest) {
		c.stderr.printf("%s\n", trace.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  ")))
	}
}

// describe is an error's text, less the name of the system call that failed.
func describe(err error) string {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return strings.Replace(err.Error(), failed.Error(), failed.Path+": "+failed.Err.Error(), 1)
	}
	return err.Error()
}

// cause is the reason why a file could not be used, without its name.
func cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
