// Package file has the partner that writes messages to a folder, and the source that takes them from one.
// No fault or log of either has the folder's path, which may come from the environment.
package file

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/phrase"
)

// longestName is what most file systems allow one element of a path, in bytes.
const longestName = 255

// Partner writes each message to a file, and answers with its name.
type Partner struct {
	Folder string
	// Name is a slash path inside Folder. Without one, a file is named by the idempotency key.
	Name phrase.Phrase
}

// Call returns once the file is whole and on disk. It succeeds too if the file is there with the same content.
func (p *Partner) Call(ctx context.Context, call partner.Call) (expr.Value, error) {
	faultf := func(name, format string, args ...any) error {
		return expr.Faultf(name, "%s.%s cannot write %s", call.Partner, call.Operation, fmt.Sprintf(format, args...))
	}
	content, extension := encode(call.Message)
	name := call.Key + extension
	if p.Name != nil {
		var err error
		if name, err = p.Name.Fill(call, "the file name", oneElement); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(strings.Split(name, "/"), func(element string) bool { return len(element) > longestName }) {
		return nil, faultf(expr.InvalidMessage, "a file whose name is longer than %d bytes", longestName)
	}
	local, err := filepath.Localize(name)
	if err != nil {
		return nil, faultf(expr.InvalidMessage, "%q: that is no valid name for a file", name)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	root, err := openFolder(p.Folder)
	if err != nil {
		return nil, faultf(expr.Unavailable, "%q: its folder cannot be opened: %v", name, cause(err))
	}
	defer root.Close()
	err = write(root, local, content, call.Key)
	_, ofTheSystem := errors.AsType[syscall.Errno](err)
	switch {
	case err == nil:
		return name, nil
	case errors.Is(err, fs.ErrExist):
		return nil, faultf(expr.Rejected, "%q: a different file is in its place", name)
	case ofTheSystem:
		return nil, faultf(expr.Unavailable, "%q: %v", name, cause(err))
	}
	return nil, faultf(expr.Rejected, "%q: %v", name, cause(err)) // a link leads out of the folder
}

func encode(message expr.Value) (content []byte, extension string) {
	switch message := message.(type) {
	case string:
		return []byte(message), ".txt"
	case *xmltree.Node:
		return []byte(message.String() + "\n"), ".xml"
	}
	return append(expr.JSON(message), '\n'), ".json"
}

// oneElement refuses a value that would name another folder, or hide the file.
func oneElement(before string, value expr.Value, text string) string {
	switch value.(type) {
	case []any, map[string]any:
		return "is " + expr.TypeName(value)
	}
	switch {
	case text == "":
		return "is empty"
	case strings.ContainsAny(text, `/\`):
		return "holds a slash or a backslash"
	case strings.ContainsFunc(text, unicode.IsControl):
		return "holds a line break or a control character"
	case text[0] == '.' && (before == "" || strings.HasSuffix(before, "/")):
		return "would begin the name with a dot"
	}
	return ""
}

// cause strips an error of its paths.
func cause(err error) error {
	for {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		} else if failed, ok := errors.AsType[*os.LinkError](err); ok {
			err = failed.Err
		} else {
			return err
		}
	}
}
