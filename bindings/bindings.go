// Package bindings builds the partners that bindings describe. It is where ${env.X} is read.
package bindings

import (
	"errors"
	"fmt"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/mock"
	"github.com/segno/segno/partner/secret"
)

// Site is what building a binding needs to know of where it runs.
type Site struct {
	// Zone is that of the process.
	Zone *time.Location
	// Getenv is as os.LookupEnv.
	Getenv  func(string) (string, bool)
	Drivers []Driver
}

// Driver builds the kinds of binding that need a large library, which so stays out of the programs that
// do not import it. It returns nil for any other kind.
type Driver func(b *dsl.Binding, site Site) (partner.Partner, error)

// Build returns the partner of a binding. An error has the binding's position, and never a variable's value.
// The caller keeps to b.Concurrency, and closes a partner that is an io.Closer, which lets its calls in flight finish.
func Build(b *dsl.Binding, site Site) (partner.Partner, error) {
	secret.Withhold(b.FileVariables...)
	p, err := build(b, site)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.Pos, err)
	}
	return p, nil
}

func build(b *dsl.Binding, site Site) (partner.Partner, error) {
	switch settings := b.Settings.(type) {
	case dsl.MockBinding:
		return Mock(settings, site.Zone), nil
	case *dsl.HTTPBinding:
		return buildHTTP(b, settings, site)
	case *dsl.SOAPBinding:
		return buildSOAP(b, settings, site)
	case *dsl.ExecBinding:
		return buildExec(b, settings, site)
	case *dsl.FileBinding:
		return buildFile(b, settings, site)
	}
	for _, driver := range site.Drivers {
		if p, err := driver(b, site); p != nil || err != nil {
			return p, err
		}
	}
	return nil, errors.New("this kind of binding needs its driver in Config.Drivers")
}

// Mock returns a partner that gives these answers, by operation.
func Mock(answers map[string][]dsl.Answer, zone *time.Location) partner.HeldUp {
	scripts := make(map[string][]mock.Answer, len(answers))
	for operation, list := range answers {
		for _, answer := range list {
			scripts[operation] = append(scripts[operation], mock.Answer(answer))
		}
	}
	return mock.New(scripts, zone)
}
