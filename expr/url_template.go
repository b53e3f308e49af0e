package expr

import (
	"fmt"
	"net/url"
	"strings"
)

// urlPlace is the part of a URL that a hole stands in.
type urlPlace uint8

const (
	inBase urlPlace = iota
	inPath
	inQuery // or in the fragment
)

// AsURL returns t for a place that takes a URL. A hole in the path or the query is then escaped as one value.
// Only the literal text says where those begin, so no value can change how a later one is treated.
func (t *Template) AsURL() *Template {
	if t == nil || t.segments == nil {
		return t
	}
	places, place := make([]urlPlace, len(t.segments)), inBase
	for i, s := range t.segments {
		if !s.hole {
			place = place.after(s.text)
		}
		places[i] = place
	}
	return computed(func(env Env) (Value, error) { return interpolate(env, t.segments, t.programs, places) })
}

// after returns the place that literal text leads to.
func (p urlPlace) after(text string) urlPlace {
	if p == inBase {
		text = strings.Replace(text, "://", "", 1)
	}
	switch {
	case strings.ContainsAny(text, "?#"), p == inBase && strings.HasPrefix(text, "&"): // & adds to the base's own query
		return inQuery
	case p == inBase && strings.Contains(text, "/"):
		return inPath
	}
	return p
}

// escape returns the text of v as it is written in that place.
func (p urlPlace) escape(v Value, text string) (string, error) {
	switch {
	case p == inBase:
		return text, nil
	case p == inPath && v == nil:
		return "", &failure{InvalidExpressionValue, "a value in a URL's path cannot be null"}
	case p == inPath && (text == "" || text == "." || text == ".."):
		return "", &failure{InvalidExpressionValue, fmt.Sprintf("a value in a URL's path cannot be %q, which would lead to another path", text)}
	}
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20"), nil
}
