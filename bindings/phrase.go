package bindings

import (
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner/phrase"
	"github.com/segno/segno/partner/secret"
)

// buildPhrase fills a phrase's variables, and leaves its other holes for each call.
func buildPhrase(written dsl.Phrase, env *secret.Env) (phrase.Phrase, error) {
	var built phrase.Phrase
	for _, part := range written {
		if part.Variable != "" {
			var err error
			if part.Text, err = Expand("${env."+part.Variable+"}", env); err != nil {
				return nil, err
			}
		}
		if part.Text != "" || part.Hole != nil {
			built = append(built, phrase.Part{Text: part.Text, Hole: part.Hole})
		}
	}
	return built, nil
}
