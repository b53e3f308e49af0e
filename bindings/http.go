package bindings

import (
	"fmt"
	"maps"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/http"
	"github.com/segno/segno/partner/secret"
)

func buildHTTP(b *dsl.Binding, settings *dsl.HTTPBinding, site Site) (partner.Partner, error) {
	f := &filling{env: secret.Lookup(site.Getenv)}
	config := http.Config{Headers: map[string]string{}, Faults: settings.Faults, Concurrency: b.Concurrency, Secrets: f.env}
	config.URL = f.keep(ExpandURL(settings.URL, f.env))
	for _, name := range slices.Sorted(maps.Keys(settings.Headers)) {
		config.Headers[name] = f.keep(expand(settings.Headers[name], f.env, inHeader))
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	p, err := http.New(config)
	if names := f.env.Names(); err != nil && len(names) > 0 {
		err = fmt.Errorf("%w (the binding reads %s from the environment)", err, list(names))
	}
	return p, err
}
