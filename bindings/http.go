package bindings

import (
	"fmt"
	"maps"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/http"
)

func buildHTTP(b *dsl.Binding, settings *dsl.HTTPBinding, site Site) (partner.Partner, error) {
	env := &environment{getenv: site.Getenv}
	config := http.Config{Headers: map[string]string{}, Faults: settings.Faults, Concurrency: b.Concurrency}
	var err error
	if config.URL, err = env.expand(settings.URL, inURL); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Headers)) {
		if config.Headers[name], err = env.expand(settings.Headers[name], inHeader); err != nil {
			return nil, err
		}
	}
	if len(env.missing) > 0 {
		return nil, env.missingError()
	}
	config.Secrets = env.values
	p, err := http.New(config)
	if err != nil && len(env.read) > 0 {
		err = fmt.Errorf("%w (the binding reads %s from the environment)", err, list(env.read))
	}
	return p, err
}
