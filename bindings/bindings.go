// Package bindings builds the partners that bindings describe. It is where ${env.X} is read.
package bindings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/http"
	"github.com/segno/segno/partner/mock"
)

// Build returns the partner of a binding; getenv is as os.LookupEnv. An error has the binding's position,
// and never a variable's value. The caller keeps to b.Concurrency, and closes a partner that is an io.Closer.
func Build(b *dsl.Binding, zone *time.Location, getenv func(string) (string, bool)) (partner.Partner, error) {
	if b == nil {
		return nil, errors.New("there is no binding")
	}
	if b.Mock != nil {
		return Mock(b.Mock, zone), nil
	}
	p, err := buildHTTP(b, &environment{getenv: getenv})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.Pos, err)
	}
	return p, nil
}

// Mock returns a partner that gives these answers, by operation.
func Mock(answers map[string][]dsl.Answer, zone *time.Location) partner.Scripted {
	scripts := make(map[string][]mock.Answer, len(answers))
	for operation, list := range answers {
		for _, answer := range list {
			scripts[operation] = append(scripts[operation], mock.Answer(answer))
		}
	}
	return mock.New(scripts, zone)
}

func buildHTTP(b *dsl.Binding, env *environment) (*http.Partner, error) {
	config := http.Config{Headers: map[string]string{}, Faults: b.Faults, Concurrency: b.Concurrency}
	var err error
	if config.URL, err = env.expand(b.HTTP, inURL); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(b.Headers)) {
		if config.Headers[name], err = env.expand(b.Headers[name], inHeader); err != nil {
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
