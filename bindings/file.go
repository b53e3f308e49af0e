package bindings

import (
	"fmt"
	"path/filepath"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/file"
	"github.com/segno/segno/partner/secret"
)

func buildFile(b *dsl.Binding, settings *dsl.FileBinding, site Site) (partner.Partner, error) {
	env := secret.Lookup(site.Getenv)
	folder, err := ExpandPath(settings.Folder, b.Pos, env)
	if err != nil {
		return nil, err
	}
	name, err := buildPhrase(settings.Name, env)
	if err != nil {
		return nil, err
	}
	return &file.Partner{Folder: folder, Name: name}, nil
}

// ExpandPath is Expand for a path, and returns it absolute. A relative one is from the folder of the file
// that it is written in.
func ExpandPath(text string, at source.Pos, env *secret.Env) (string, error) {
	path, err := Expand(text, env)
	if err != nil {
		return "", err
	}
	if path == "" {
		return "", fmt.Errorf("the path %s is empty", text)
	}
	return absolutePath(path, at)
}

func absolutePath(path string, at source.Pos) (string, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(at.File), path)
	}
	return filepath.Abs(path)
}
