package bindings

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/segno/segno/dsl"
)

// environment fills the ${env.X} of one binding, and remembers what it read.
type environment struct {
	getenv        func(string) (string, bool)
	read, missing []string
	values        []string
}

// placing returns a variable's value as it is to stand after some text and before other parts.
type placing func(value, before string, after []dsl.EnvPart) (string, error)

func (e *environment) expand(text string, place placing) (string, error) {
	parts, err := dsl.SplitEnv(text)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	for i, part := range parts {
		if part.Variable == "" {
			b.WriteString(part.Text)
			continue
		}
		value, ok := e.getenv(part.Variable)
		if !ok {
			e.missing = append(e.missing, part.Variable)
			continue
		}
		value = strings.TrimRight(value, "\r\n") // a secret that came from a file often ends in one
		e.read, e.values = append(e.read, part.Variable), append(e.values, value)
		placed, err := place(value, b.String(), parts[i+1:])
		if err != nil {
			return "", fmt.Errorf("the environment variable %s %w", part.Variable, err)
		}
		b.WriteString(placed)
	}
	return b.String(), nil
}

func (e *environment) missingError() error {
	names := list(e.missing)
	if strings.Contains(names, ",") {
		return fmt.Errorf("the environment variables %s are not set", names)
	}
	return fmt.Errorf("the environment variable %s is not set", names)
}

func list(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}

func inHeader(value, _ string, _ []dsl.EnvPart) (string, error) {
	if strings.ContainsFunc(value, func(r rune) bool { return r != '\t' && unicode.IsControl(r) }) {
		return "", errors.New("holds a line break or a control character, which a header cannot carry")
	}
	return value, nil
}

// inURL leaves a value as it is where it gives the start of the URL or its host. In the user, password,
// path and query it is escaped, and so stays one value.
func inURL(value, before string, after []dsl.EnvPart) (string, error) {
	_, authority, hasScheme := strings.Cut(before, "://")
	switch {
	case !hasScheme, !strings.ContainsAny(authority, "/?#") && !inCredentials(after):
		return value, nil
	case !strings.ContainsAny(authority, "?#") && (value == "." || value == ".."):
		return "", errors.New("is only dots, which cannot be part of a URL's path")
	case strings.Contains(authority, "/") && !strings.ContainsAny(authority, "?#"):
		return url.PathEscape(value), nil
	}
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), nil
}

// inCredentials says whether an @ comes before the host ends.
func inCredentials(after []dsl.EnvPart) bool {
	for _, part := range after {
		if i := strings.IndexAny(part.Text, "@/?#"); i >= 0 {
			return part.Text[i] == '@'
		}
	}
	return false
}
