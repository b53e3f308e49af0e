package sources

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/file"
	"github.com/segno/segno/partner/secret"
)

// The name says what the source takes, and not where that goes: two sources with one name are refused.
func buildFile(s *dsl.Source, settings *dsl.FileSource, site bindings.Site) (name string, source partner.Source, err error) {
	path, err := bindings.ExpandPath(settings.Pattern, s.Pos, secret.Lookup(site.Getenv))
	if err != nil {
		return "", nil, err
	}
	folder, pattern := filepath.Split(path)
	if _, err := filepath.Match(pattern, ""); err != nil {
		return "", nil, fmt.Errorf("%s is not a valid pattern", settings.Pattern)
	}
	if name = path; strings.Contains(settings.Pattern, "${") {
		name = settings.Pattern
	}
	return name, &file.Source{Folder: folder, Pattern: pattern, Settle: settings.Settle}, nil
}
