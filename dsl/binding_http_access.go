package dsl

import (
	"strings"

	"github.com/segno/segno/dsl/source"
)

// HTTPPrefix allows the URLs at and below it.
type HTTPPrefix struct {
	URL string
	// Credentials is true if the binding's go there too.
	Credentials bool
}

// OAuth2 is a client that gets its access tokens with its own credentials.
type OAuth2 struct {
	TokenURL, ClientID, ClientSecret string
	Scopes                           []string
	// Params are further fields of the request for a token.
	Params map[string]string
	// InBody sends the id and the secret as fields, in place of Basic authorization.
	InBody bool
}

// TLSFiles are the paths of PEM files. Any may be empty.
type TLSFiles struct{ CA, Cert, Key string }

func httpTextKey(description string) object {
	return object{"type": []any{"string", "number"}, "description": description + " It may hold ${env.NAME}."}
}

var httpAllowSchema = object{
	"type":        []any{"array", "null"},
	"description": "The URL prefixes that an invoke's at and a redirect may lead to, besides the binding's own origin.",
	"items": object{"anyOf": []any{
		object{"type": "string"},
		object{"type": "object", "required": []any{"url"}, "additionalProperties": false, "properties": object{
			"url":         httpTextKey("The prefix."),
			"credentials": object{"type": "boolean", "description": "Whether the binding's credentials and secret headers go there too (false)."},
		}},
	}},
}

var oauth2Schema = object{
	"type": "object", "description": "Gets a bearer token by OAuth 2.0's client credentials grant.",
	"required": []any{"tokenUrl", "clientId", "clientSecret"}, "additionalProperties": false,
	"properties": object{
		"tokenUrl":     httpTextKey("The token endpoint."),
		"clientId":     httpTextKey("The client's id."),
		"clientSecret": httpTextKey("The client's secret."),
		"scopes":       object{"type": []any{"array", "string"}, "items": httpTextKey("A scope."), "description": "The scopes to ask for."},
		"params":       object{"type": []any{"object", "null"}, "additionalProperties": httpTextKey("Its value."), "description": "Further fields, such as audience."},
		"clientAuth":   object{"enum": []any{"basic", "body"}, "description": "Where the id and the secret go (basic)."},
	},
}

var tlsFilesSchema = object{
	"type": "object", "description": "PEM files for TLS, from the folder of this file.", "additionalProperties": false,
	"dependencies": object{"cert": []any{"key"}, "key": []any{"cert"}},
	"properties": object{
		"ca":   httpTextKey("The authorities to trust for this partner, in place of the system's."),
		"cert": httpTextKey("The client's certificate, and any intermediate ones after it."),
		"key":  httpTextKey("The private key of cert, not encrypted."),
	},
}

func readHTTPAllow(f *source.File, n *source.Node) (prefixes []HTTPPrefix) {
	if n == nil {
		return nil
	}
	if n.Kind != source.List && n.Kind != source.Null {
		f.Errorf(n.Pos, "allow must be a list of URL prefixes, not %s", n.Kind)
	}
	for _, item := range n.Items {
		var prefix HTTPPrefix
		if item.Kind == source.Map {
			if !hasHTTPKeys(f, item, "an entry of allow", []string{"url"}, "credentials") {
				continue
			}
			if credentials := item.Get("credentials"); credentials != nil {
				if prefix.Credentials = credentials.Text == "true"; credentials.Kind != source.Bool {
					f.Errorf(credentials.Pos, "credentials must be true or false")
				}
			}
			item = item.Get("url")
		}
		if prefix.URL = readHTTPURL(f, item, "an entry of allow"); strings.ContainsAny(prefix.URL, "?#*") {
			f.Errorf(item.Pos, "an entry of allow is a scheme, a host and the start of a path, with no query or wildcard")
		}
		prefixes = append(prefixes, prefix)
	}
	return prefixes
}

func readOAuth2(f *source.File, n *source.Node) *OAuth2 {
	if n == nil || !hasHTTPKeys(f, n, "oauth2", []string{"tokenUrl", "clientId", "clientSecret"}, "scopes", "params", "clientAuth") {
		return nil
	}
	o := &OAuth2{
		TokenURL: readHTTPURL(f, n.Get("tokenUrl"), "tokenUrl"), Params: map[string]string{},
		ClientID: readHTTPText(f, n.Get("clientId"), "clientId"), ClientSecret: readHTTPText(f, n.Get("clientSecret"), "clientSecret"),
	}
	if scopes := n.Get("scopes"); scopes != nil && scopes.Kind != source.List {
		o.Scopes = []string{readHTTPText(f, scopes, "scopes")}
	} else if scopes != nil {
		for _, scope := range scopes.Items {
			o.Scopes = append(o.Scopes, readHTTPText(f, scope, "a scope"))
		}
	}
	for _, entry := range bindingEntries(f, n.Get("params"), "params", "a field's name to its value") {
		switch name := entry.Key.Text; name {
		case "grant_type", "scope", "client_id", "client_secret":
			f.Errorf(entry.Key.Pos, "%s is set from the other keys of oauth2, and cannot be in params", name)
		default:
			o.Params[name] = readHTTPText(f, entry.Value, name)
		}
	}
	if place := n.Get("clientAuth"); place != nil {
		if o.InBody = place.Text == "body"; !o.InBody && place.Text != "basic" {
			f.Errorf(place.Pos, "clientAuth must be basic or body")
		}
	}
	return o
}

func readTLSFiles(f *source.File, n *source.Node) TLSFiles {
	if n == nil || !hasHTTPKeys(f, n, "tls", nil, "ca", "cert", "key") {
		return TLSFiles{}
	}
	if (n.Get("cert") == nil) != (n.Get("key") == nil) {
		f.Errorf(n.Pos, "tls needs both cert and key, or neither; they may name the same file")
	}
	return TLSFiles{readHTTPText(f, n.Get("ca"), "ca"), readHTTPText(f, n.Get("cert"), "cert"), readHTTPText(f, n.Get("key"), "key")}
}

// hasHTTPKeys reports whether n is a map with the required keys, and no others but the optional.
func hasHTTPKeys(f *source.File, n *source.Node, what string, required []string, optional ...string) bool {
	before := f.Reports()
	if f.Fields(n, what, append(required, optional...)...); f.Reports() > before {
		return false
	}
	for _, key := range required {
		if n.Get(key) == nil {
			f.Errorf(n.Pos, "%s needs %s", what, key)
		}
	}
	return f.Reports() == before
}

// readHTTPText reads a text that may hold ${env.X}, or be absent.
func readHTTPText(f *source.File, n *source.Node, key string) string {
	if n == nil {
		return ""
	}
	if n.Kind != source.Text && n.Kind != source.Number || n.Text == "" {
		f.Errorf(n.Pos, "%s must be text that is not empty", key)
	} else if _, err := SplitEnv(n.Text); err != nil {
		f.Errorf(n.Pos, "%v", err)
	} else {
		reportBareHole(f, n)
	}
	return n.Text
}
