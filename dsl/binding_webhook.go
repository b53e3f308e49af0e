package dsl

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// WebhookSource takes signed requests at a path of the server.
type WebhookSource struct {
	Path string
	// Scheme is stripe, github or standard.
	Scheme string
	// Secrets are as written: SplitEnv finds their ${env.X}. A signature by any of them will do.
	Secrets []string
}

var (
	webhookSchemes = []string{"stripe", "github", "standard"}
	webhookPath    = regexp.MustCompile(`^(/[\w.~-]+)+$`)
	// serversPaths are the first segments of the server's own routes.
	serversPaths = []string{"v1", "soap", "healthz", "metrics", "openapi.json"}
)

var webhookSource = connector{
	name: "webhook",
	keys: object{
		"webhook": object{"type": "string", "description": "The path at which the server takes the requests, such as /hooks/pay."},
		"verify": object{
			"type": "object", "minProperties": 1, "maxProperties": 1,
			"description":          "How requests are signed, and the secret or a list of them. A secret may be ${env.NAME}.",
			"propertyNames":        object{"enum": webhookSchemes},
			"additionalProperties": object{"type": []any{"string", "array"}, "items": object{"type": "string"}},
		},
	},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		hook := &WebhookSource{Path: readWebhookPath(f, n.Get("webhook"))}
		const example = `verify: {stripe: "${env.HOOK_SECRET}"}, or github or standard`
		switch verify := n.Get("verify"); {
		case verify == nil:
			f.Errorf(n.Pos, "a webhook needs verify, since it takes no token").Suggestion = "add " + example
		case len(verify.Entries) != 1:
			f.Errorf(verify.Pos, "verify must be a map of one scheme to its secret").Suggestion = "write " + example
		default:
			f.Fields(verify, "verify", webhookSchemes...)
			hook.Scheme, hook.Secrets = verify.Entries[0].Key.Text, readWebhookSecrets(f, verify.Entries[0].Value)
		}
		return hook
	},
}

func readWebhookPath(f *source.File, n *source.Node) string {
	switch first, _, _ := strings.Cut(strings.TrimPrefix(n.Text, "/"), "/"); {
	case !webhookPath.MatchString(n.Text) || path.Clean(n.Text) != n.Text:
		f.Errorf(n.Pos, "webhook must be a path such as /hooks/pay: letters, digits and - . _ ~ after each slash, and no host or query")
	case slices.Contains(serversPaths, first):
		f.Errorf(n.Pos, "a webhook cannot be at or under /%s, which belongs to the HTTP API", first).Suggestion = "choose a path under /hooks"
	}
	return n.Text
}

func readWebhookSecrets(f *source.File, n *source.Node) (secrets []string) {
	items := []*source.Node{n}
	if len(n.Items) > 0 {
		items = n.Items
	}
	for _, item := range items {
		switch _, err := SplitEnv(item.Text); {
		case item.Kind == source.Map || len(item.Items) > 0:
			f.Errorf(item.Pos, "a secret must be text, not %s", item.Kind)
		case item.Kind == source.Null || strings.TrimSpace(item.Text) == "":
			f.Errorf(item.Pos, "the secret is empty, so anybody could sign")
		case err != nil:
			f.Errorf(item.Pos, "%v", err)
		case envHole.MatchString("${" + strings.TrimPrefix(item.Text, "$") + "}"):
			f.Errorf(item.Pos, "this text would itself be the secret: write ${%s} for the variable's value", strings.TrimPrefix(item.Text, "$"))
		}
		secrets = append(secrets, item.Text)
	}
	return secrets
}
