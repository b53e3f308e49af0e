package dsl

import (
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// FileBinding writes each message to a file.
type FileBinding struct {
	// Folder is as written: SplitEnv finds its ${env.X}.
	Folder string
	// Name is nil if files are named by the idempotency key.
	Name Phrase
}

var fileBinding = connector{
	name: "file",
	keys: object{
		"file": object{"type": "string", "description": "The folder that messages are written to. It may hold ${env.NAME}."},
		"name": object{"type": "string", "description": "The file's name, such as ${message.id}.xml (the idempotency key, with .json, .xml or .txt)."},
	},
	read: func(f *source.File, n *source.Node, c *expr.Context) any {
		b := &FileBinding{Folder: readBindingPath(f, n.Get("file"), "the folder")}
		if name := n.Get("name"); name != nil {
			b.Name = readFileName(f, name, c)
		}
		return b
	},
}

func readFileName(f *source.File, n *source.Node, c *expr.Context) Phrase {
	before := f.Reports()
	name := readPhrase(f, n, "name", c)
	var sample strings.Builder
	for _, part := range name {
		if sample.WriteString(part.Text); part.Hole != nil {
			sample.WriteString("x")
		}
	}
	switch text := sample.String(); {
	case f.Reports() > before:
	case name.readsEnvironment():
		f.Errorf(n.Pos, "name cannot hold ${env.NAME}, because it is the answer and so is stored; put the variable in the folder")
	case !fs.ValidPath(text) || text == "." || strings.Contains(text, `\`):
		f.Errorf(n.Pos, "name must be a file's name, or a path with / that stays inside the folder")
	}
	return name
}

// FileSource takes the files that are dropped into a folder.
type FileSource struct {
	// Pattern is a folder and then a pattern for names, as written: SplitEnv finds its ${env.X}.
	Pattern string
	// Settle is how long a file must stay unchanged before it is taken.
	Settle time.Duration
}

var fileSource = connector{
	name: "file",
	keys: object{
		"file":   object{"type": "string", "description": "The files to take, such as in/*.xml. It may hold ${env.NAME}."},
		"settle": object{"type": "string", "description": "How long a file must stay unchanged before it is taken (1s)."},
	},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		s := &FileSource{Pattern: readFilePattern(f, n.Get("file")), Settle: time.Second}
		if settle := n.Get("settle"); settle != nil {
			d, err := expr.ParseDuration(settle.Text)
			if err != nil || d.Months != 0 || d.Days != 0 || d.Clock <= 0 || d.Clock > 24*time.Hour {
				f.Errorf(settle.Pos, "settle must be a duration above zero and up to 24h, such as 500ms or 10s")
			}
			s.Settle = d.Clock
		}
		return s
	},
}

func readFilePattern(f *source.File, n *source.Node) string {
	pattern := readBindingPath(f, n, "file")
	// On Windows a backslash also ends a folder's name.
	cut := strings.LastIndexAny(pattern, `/\`) + 1
	folder, names := pattern[:cut], pattern[cut:]
	switch _, err := path.Match(names, ""); {
	case pattern == "":
	case strings.ContainsAny(folder, "*?"):
		f.Errorf(n.Pos, "only the file's name may have wildcards, as in in/*.xml: write one source for each folder")
	case err != nil:
		f.Errorf(n.Pos, "%q is not a valid pattern: check its [ and ]", names)
	case !strings.ContainsAny(strings.Trim(names, "."), "*?[."):
		f.Errorf(n.Pos, "file must say which files to take, and not only their folder").Suggestion = `write "` + path.Join(pattern, "*") + `"`
	}
	return pattern
}
