package http

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// place is a prefix that requests may go to.
type place struct {
	origin *url.URL
	// segments start the path. They are not escaped.
	segments    []string
	credentials bool
}

func parseURL(text string) (*url.URL, bool) {
	u, err := url.Parse(text)
	return u, err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

func (p *Partner) allow(prefixes []Prefix) error {
	p.places = []*place{{origin: p.base, credentials: true}}
	hosts := []string{p.base.Host}
	for i, prefix := range prefixes {
		u, ok := parseURL(prefix.URL)
		if !ok || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
			return fmt.Errorf("entry %d of allow is not valid: it must be http:// or https://, a host and the start of a path, with no user or query", i+1)
		}
		segments := unescaped(withoutDots(u))
		if segments[len(segments)-1] == "" {
			segments = segments[:len(segments)-1]
		}
		p.places, hosts = append(p.places, &place{u, segments, prefix.Credentials}), append(hosts, u.Host)
	}
	slices.SortStableFunc(p.places[1:], func(a, b *place) int { return len(b.segments) - len(a.segments) })
	p.secrets = p.secrets.At(hosts...)
	return nil
}

// locate returns the place of a URL, or nil if it has none. The URL that it returns is the one that was
// judged, and so the one to use.
func (p *Partner) locate(u *url.URL) (*url.URL, *place) {
	if u.User != nil {
		return nil, nil
	}
	path := withoutDots(u)
	segments := unescaped(path)
	for _, to := range p.places {
		if sameOrigin(u, to.origin) && to.holds(segments) {
			judged := &url.URL{Scheme: to.origin.Scheme, Host: to.origin.Host, RawQuery: escapeStray(u.RawQuery)}
			setPath(judged, "/"+strings.Join(path, "/"))
			return judged, to
		}
	}
	return nil, nil
}

func sameOrigin(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

// climbs matches a segment that some servers take for "..": those that unescape a slash or unescape twice, read a
// backslash as a slash, or drop what follows a semicolon, a space or a NUL.
var climbs = regexp.MustCompile(`(?i)(^|[/\\]|%2f|%5c)(\.|%2e){2}($|[/\\;?#\x00-\x20%])`)

func (to *place) holds(segments []string) bool {
	n := len(to.segments)
	return n == 0 || len(segments) >= n && slices.Equal(segments[:n], to.segments) && !slices.ContainsFunc(segments[n:], climbs.MatchString)
}

// withoutDots returns the escaped segments of a path, one at least, with . and .. resolved however they are spelt.
func withoutDots(u *url.URL) []string {
	// EscapedPath would lose every %2F of a path that also has a character that should have been escaped.
	written := strings.Split(strings.TrimPrefix(escapeStray(cmp.Or(u.RawPath, u.EscapedPath())), "/"), "/")
	var kept []string
	for i, segment := range unescaped(written) {
		if segment == ".." {
			kept = kept[:max(len(kept)-1, 0)]
		}
		if segment != "." && segment != ".." {
			kept = append(kept, written[i])
		} else if i == len(written)-1 {
			kept = append(kept, "")
		}
	}
	return kept
}

func unescaped(segments []string) []string {
	plain := make([]string, len(segments))
	for i, segment := range segments {
		plain[i], _ = url.PathUnescape(segment) // url.Parse has checked it
	}
	return plain
}

func setPath(u *url.URL, escaped string) {
	u.RawPath = escaped
	u.Path, _ = url.PathUnescape(escaped)
}

// Escape returns a text as one value of a path or a query.
func Escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// escapeStray escapes what cannot stand in a path or a query at all, and leaves the rest as it is.
func escapeStray(text string) string { return percentEncode(text, "\"#<>\\^`{|}") }

// percentEncode escapes these characters, spaces, and all but printable ASCII.
func percentEncode(text, these string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if c <= ' ' || c > '~' || strings.IndexByte(these, c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}
