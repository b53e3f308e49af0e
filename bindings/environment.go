package bindings

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner/secret"
)

// Expand fills each ${env.X} of a text with the variable as it is. The error names those that are not set.
func Expand(text string, env *secret.Env) (string, error) {
	return expand(text, env, func(value, _ string, _ []dsl.EnvPart) (string, error) { return value, nil })
}

// ExpandURL is Expand for a URL. In its user, password, path and query a variable is escaped as one value.
func ExpandURL(text string, env *secret.Env) (string, error) { return expand(text, env, inURL) }

// placing returns a variable's value as it is to stand after some text and before other parts.
type placing func(value, before string, after []dsl.EnvPart) (string, error)

func expand(text string, env *secret.Env, place placing) (string, error) {
	parts, err := dsl.SplitEnv(text)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	var missing unset
	for i, part := range parts {
		if part.Variable == "" {
			b.WriteString(part.Text)
			continue
		}
		secret.Withhold(part.Variable)
		value, ok := env.Get(part.Variable)
		if !ok {
			missing = append(missing, part.Variable)
			continue
		}
		placed, err := place(value, b.String(), parts[i+1:])
		if err != nil {
			return "", fmt.Errorf("the environment variable %s %w", part.Variable, err)
		}
		b.WriteString(placed)
	}
	if missing != nil {
		return "", missing
	}
	return b.String(), nil
}

// unset is the error that names variables which are not set.
type unset []string

func (u unset) Error() string {
	names := list(u)
	if strings.Contains(names, ",") {
		return fmt.Sprintf("the environment variables %s are not set", names)
	}
	return fmt.Sprintf("the environment variable %s is not set", names)
}

// filling expands the many texts of one binding, so that one error can name every variable that is not set.
type filling struct {
	env     *secret.Env
	missing unset
	failure error
}

// keep returns the text of an expansion, and keeps its error for err.
func (f *filling) keep(text string, err error) string {
	if missing, ok := errors.AsType[unset](err); ok {
		f.missing = append(f.missing, missing...)
	} else if f.failure == nil {
		f.failure = err
	}
	return text
}

func (f *filling) err() error {
	if f.missing != nil {
		return f.missing
	}
	return f.failure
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
