// Package monitor has the files of the web monitor, which package server serves. They are plain ES modules, and are not built.
package monitor

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"path"
)

// Policy is the content security policy of its page. The one Trusted Types policy parses the server's diagrams.
const Policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types diagram"

// Page is the name of the file that loads the others, from the folder monitor beside it.
const Page = "index.html"

//go:embed static
var static embed.FS

// The system's table of types is not used, since on Windows it may call a script plain text.
var types = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml",
}

// File is one of the monitor's files.
type File struct {
	Content    []byte
	Type, ETag string
}

// Open returns the file with a name, if there is one.
func Open(name string) (File, bool) {
	content, err := fs.ReadFile(static, "static/"+name)
	if err != nil {
		return File{}, false
	}
	digest := sha256.Sum256(content)
	return File{content, types[path.Ext(name)], fmt.Sprintf(`"%x"`, digest[:12])}, true
}
