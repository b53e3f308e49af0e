package dsl

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// HTTPOperation says how one operation is called.
type HTTPOperation struct {
	// Method is empty for POST. Path is nil if the operation has none of its own.
	Method      string
	Path, Query []URLPart
	HTTPOptions
}

// URLPart is a piece of a path or a query: text, an environment variable's name, or the keys that lead to a
// field of the message.
type URLPart struct {
	Text, Variable string
	Field          []string
}

var httpOperationsSchema = object{
	"type":        []any{"object", "null"},
	"description": "The method and path of each operation, such as POST /charges/{id}/refunds. {id} is taken out of the message.",
	"additionalProperties": object{"anyOf": []any{
		object{"type": "string"},
		object{"type": "object", "additionalProperties": false, "properties": withHTTPOptions(object{
			"method": object{"type": "string", "pattern": httpMethod.String(), "description": "The HTTP method (POST)."},
			"path":   object{"type": "string", "description": "The path below the base URL, and a query. It may hold {field} and ${env.NAME}."},
		})},
	}},
}

var (
	httpMethod = regexp.MustCompile(`^[A-Z][-A-Z]*$`)
	fieldHole  = regexp.MustCompile(`^\{([^{}./?&=]+(?:\.[^{}./?&=]+)*)\}`)
)

func readHTTPOperation(f *source.File, n, binding *source.Node, c *expr.Context) (o HTTPOperation) {
	switch n.Kind {
	case source.Text:
		method, path, _ := strings.Cut(strings.TrimSpace(n.Text), " ")
		if strings.HasPrefix(method, "/") {
			method, path = "", n.Text
		} else if !checkHTTPMethod(f, n, method) {
			return o
		}
		o.Method = method
		o.Path, o.Query = readHTTPPath(f, n, strings.TrimSpace(path))
	case source.Map:
		f.Fields(n, "an operation", "method", "path", "headers", "encoding", "faults")
		o.HTTPOptions = readHTTPOptions(f, n, binding, c)
		if method := n.Get("method"); method != nil && checkHTTPMethod(f, method, method.Text) {
			o.Method = method.Text
		}
		if path := n.Get("path"); path != nil && path.Kind != source.Text {
			f.Errorf(path.Pos, "path must be text such as /charges/{id}, not %s", path.Kind)
		} else if path != nil {
			o.Path, o.Query = readHTTPPath(f, path, path.Text)
		}
	default:
		f.Errorf(n.Pos, "an operation must be a method and a path, such as GET /charges/{id}, or a map with method and path, not %s", n.Kind)
	}
	return o
}

func checkHTTPMethod(f *source.File, n *source.Node, method string) bool {
	ok := httpMethod.MatchString(method) && method != "CONNECT"
	if !ok {
		f.Errorf(n.Pos, "expected an HTTP method in capitals, such as GET, POST, PUT, PATCH or DELETE")
	}
	return ok
}

func readHTTPPath(f *source.File, n *source.Node, text string) (path, query []URLPart) {
	pathText, queryText, _ := strings.Cut(text, "?")
	path, pathErr := splitURLParts(pathText)
	query, queryErr := splitURLParts(queryText)
	switch {
	case pathText != "" && pathText[0] != '/':
		f.Errorf(n.Pos, "a path starts with /, and leads on from the binding's URL")
	case strings.ContainsFunc(text, func(r rune) bool { return r == '#' || unicode.IsControl(r) }):
		f.Errorf(n.Pos, "a path cannot hold # or a control character; write # as %%23")
	case slices.ContainsFunc(strings.Split(pathText, "/"), func(s string) bool { return s == "." || s == ".." }):
		f.Errorf(n.Pos, "a path cannot have . or .. in it: shorten the binding's URL instead")
	case pathErr != nil:
		f.Errorf(n.Pos, "%v", pathErr)
	case queryErr != nil:
		f.Errorf(n.Pos, "%v", queryErr)
	}
	return path, query
}

func splitURLParts(text string) (parts []URLPart, err error) {
	for text != "" {
		if hole := envHole.FindStringSubmatch(text); hole != nil {
			parts, text = append(parts, URLPart{Variable: hole[1]}), text[len(hole[0]):]
			continue
		}
		if hole := fieldHole.FindStringSubmatch(text); hole != nil {
			parts, text = append(parts, URLPart{Field: strings.Split(strings.TrimSpace(hole[1]), ".")}), text[len(hole[0]):]
			continue
		}
		end := strings.IndexAny(text, "{}")
		if end < 0 {
			end = len(text)
		} else if strings.HasSuffix(text[:end], "$") {
			end--
		}
		switch _, err := url.PathUnescape(text[:end]); {
		case end == 0:
			return nil, errors.New("a hole in a path is a field of the message, as {id} or {card.id}, or else ${env.NAME}")
		case err != nil || strings.Contains(text[:end], " "):
			return nil, errors.New("in a path, write a space as %20 and a % as %25")
		}
		parts, text = append(parts, URLPart{Text: text[:end]}), text[end:]
	}
	return parts, nil
}
