package survey

import (
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/segno/segno/dsl/source"
)

// Kind says what a YAML file is.
type Kind uint8

// The kinds.
const (
	Foreign Kind = iota
	Process
	Tests
	Bindings
	Decision
)

// KindOf tells what a file is by its top-level keys and its name.
func KindOf(f *source.File) Kind {
	has := topLevelKeys(f)
	switch {
	case isTestsName(f.Name) || has["tests"] && !has["segno"] && !has["do"]:
		return Tests
	case !has["process"] && !has["do"] && (has["decision"] && has["rules"] || has["segno"] && (has["decision"] || has["rules"])):
		return Decision
	case has["segno"] || has["process"] || has["do"]:
		return Process
	case isBindingsName(f.Name) || has["partners"]:
		return Bindings
	}
	return Foreign
}

var unindentedKey = regexp.MustCompile(`(?m)(?:^|\r)(?:\{\s*)?["']?(segno|process|do|tests|partners|decision|rules)["']?[ \t]*:`)

// topLevelKeys goes by the look of the lines if the file cannot be parsed, so that a broken process is not
// passed over, nor somebody's template reported.
func topLevelKeys(f *source.File) map[string]bool {
	has := map[string]bool{}
	if f.Root != nil {
		for _, entry := range f.Root.Entries {
			has[entry.Key.Text] = true
		}
		return has
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), f.Data)
	for _, match := range unindentedKey.FindAllSubmatch(text, -1) {
		has[string(match[1])] = true
	}
	return has
}

func isYAML(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return ext == ".yaml" || ext == ".yml"
}

func isTestsName(name string) bool {
	return strings.HasSuffix(name, ".test.yaml") || strings.HasSuffix(name, ".test.yml")
}

func isBindingsName(name string) bool {
	base := filepath.Base(name)
	return base == "bindings.yaml" || base == "bindings.yml"
}
