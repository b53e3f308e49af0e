package bindings

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner/http"
	"github.com/segno/segno/partner/secret"
)

func buildHTTP(b *dsl.Binding, settings *dsl.HTTPBinding, site Site) (*http.Partner, error) {
	f := &filling{env: secret.Lookup(site.Getenv)}
	config := http.Config{
		URL: f.keep(ExpandURL(settings.URL, f.env)), Options: f.httpOptions(settings.HTTPOptions), Operations: map[string]http.Operation{},
		NoURL: settings.URL == "", OAuth2: f.oauth2(settings.OAuth2), Concurrency: b.Concurrency, Secrets: f.env,
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Operations)) {
		o := settings.Operations[name]
		config.Operations[name] = http.Operation{
			Method: o.Method, Path: f.urlParts(o.Path), Query: f.urlParts(o.Query), Options: f.httpOptions(o.HTTPOptions),
		}
	}
	for _, prefix := range settings.Allow {
		config.Allow = append(config.Allow, http.Prefix{URL: f.keep(ExpandURL(prefix.URL, f.env)), Credentials: prefix.Credentials})
	}
	// A file's path never reaches the partner, so it is not among what is looked for in answers.
	pem := func(key, path string) []byte {
		if path == "" {
			return nil
		}
		return []byte(f.keep(readTLSFile(key, path, filepath.Dir(b.Pos.File), secret.Lookup(site.Getenv))))
	}
	config.TLS = http.TLS{CA: pem("ca", settings.TLS.CA), Cert: pem("cert", settings.TLS.Cert), Key: pem("key", settings.TLS.Key)}
	if err := f.err(); err != nil {
		return nil, err
	}
	p, err := http.New(config)
	if names := f.env.Names(); err != nil && len(names) > 0 {
		err = fmt.Errorf("%w (the binding reads %s from the environment)", err, list(names))
	}
	return p, err
}

func (f *filling) httpOptions(o dsl.HTTPOptions) http.Options {
	options := http.Options{Encoding: http.Encoding(o.Encoding), Faults: o.Faults}
	for _, name := range slices.Sorted(maps.Keys(o.Headers)) {
		header := http.Header{Name: name}
		for _, part := range o.Headers[name] {
			if part.Variable != "" {
				header.Secret, part.Template = true, expr.Constant(f.keep(expand(envHole(part.Variable), f.env, inHeader)))
			}
			header.Parts = append(header.Parts, part.Template)
		}
		options.Headers = append(options.Headers, header)
	}
	return options
}

func (f *filling) urlParts(written []dsl.URLPart) (parts []http.URLPart) {
	for _, part := range written {
		if part.Variable != "" {
			part.Text = f.keep(expand(envHole(part.Variable), f.env, inPath))
		}
		parts = append(parts, http.URLPart{Text: part.Text, Field: part.Field, Secret: part.Variable != ""})
	}
	return parts
}

func envHole(variable string) string { return "${env." + variable + "}" }

// inPath is for an operation's path and query.
func inPath(value, _ string, _ []dsl.EnvPart) (string, error) {
	if value == "" || value == "." || value == ".." {
		return "", errors.New("is empty or only dots, which cannot be part of an operation's path")
	}
	return http.Escape(value), nil
}

func (f *filling) oauth2(o *dsl.OAuth2) *http.OAuth2 {
	if o == nil {
		return nil
	}
	fill := func(text string) string { return f.keep(Expand(text, f.env)) }
	filled := &http.OAuth2{
		TokenURL: f.keep(ExpandURL(o.TokenURL, f.env)), ClientID: fill(o.ClientID), ClientSecret: fill(o.ClientSecret),
		Params: map[string]string{}, InBody: o.InBody,
	}
	for _, scope := range o.Scopes {
		filled.Scopes = append(filled.Scopes, fill(scope))
	}
	for name, value := range o.Params {
		filled.Params[name] = fill(value)
	}
	return filled
}

// readTLSFile names the file as it is written, since a variable may hold the key itself by mistake.
func readTLSFile(key, written, folder string, env *secret.Env) (string, error) {
	path, err := Expand(written, env)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	data, err := os.ReadFile(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("tls.%s: cannot read the file %s from %s: %w", key, written, folder, failure.Err)
	}
	return string(data), err
}
