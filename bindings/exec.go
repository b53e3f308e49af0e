package bindings

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/exec"
	"github.com/segno/segno/partner/phrase"
	"github.com/segno/segno/partner/secret"
)

func buildExec(b *dsl.Binding, settings *dsl.ExecBinding, site Site) (_ partner.Partner, err error) {
	env := secret.Lookup(site.Getenv)
	config := exec.Config{Title: settings.Program, Env: map[string]phrase.Phrase{}, Faults: settings.Faults, Secrets: env}
	if config.Program, err = Expand(settings.Program, env); err != nil {
		return nil, err
	}
	// A bare name is for PATH to find.
	if filepath.Base(config.Program) != config.Program {
		if config.Program, err = ExpandPath(settings.Program, b.Pos, env); err != nil {
			return nil, err
		}
	}
	if config.Dir, err = ExpandPath(cmp.Or(settings.Dir, "."), b.Pos, env); err != nil {
		return nil, err
	}
	for _, written := range settings.Arguments {
		argument, err := buildPhrase(written, env)
		if err != nil {
			return nil, err
		}
		config.Arguments = append(config.Arguments, argument)
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Env)) {
		if config.Env[name], err = buildPhrase(settings.Env[name], env); err != nil {
			return nil, err
		}
	}
	return exec.New(config), nil
}
