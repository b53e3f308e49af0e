package sources

import (
	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner/secret"
	"github.com/segno/segno/partner/webhook"
)

func buildWebhook(settings *dsl.WebhookSource, site bindings.Site) (*webhook.Verifier, error) {
	env, secrets := secret.Lookup(site.Getenv), make([]string, len(settings.Secrets))
	for i, written := range settings.Secrets {
		var err error
		if secrets[i], err = bindings.Expand(written, env); err != nil {
			return nil, err
		}
	}
	return webhook.New(settings.Scheme, secrets)
}
