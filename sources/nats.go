package sources

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/nats"
	"github.com/segno/segno/partner/phrase"
	"github.com/segno/segno/partner/secret"
)

// Drivers are for segno.Config.Drivers: they build the bindings whose libraries that package does not link.
var Drivers = []bindings.Driver{buildPublisher}

func buildPublisher(b *dsl.Binding, site bindings.Site) (partner.Partner, error) {
	settings, ok := b.Settings.(*dsl.NATSBinding)
	if !ok {
		return nil, nil
	}
	texts := &natsTexts{env: secret.Lookup(site.Getenv)}
	var subject phrase.Phrase
	for _, part := range settings.Subject {
		if part.Variable != "" {
			part.Text = texts.fill("${env."+part.Variable+"}", bindings.Expand)
		}
		subject = append(subject, phrase.Part{Text: part.Text, Hole: part.Hole})
	}
	server := texts.server(settings.NATSServer, b.Pos)
	if texts.err != nil {
		return nil, texts.err
	}
	publisher, err := nats.NewPublisher(server, subject)
	if err != nil {
		return nil, texts.explain(err)
	}
	return publisher, nil
}

// The name is that of the consumer, and has no URL: a server may move, and its messages are still the same.
func buildNATS(s *dsl.Source, settings *dsl.NATSSource, site bindings.Site) (name string, consumer partner.Source, err error) {
	texts := &natsTexts{env: secret.Lookup(site.Getenv)}
	queue := nats.Queue{
		Subject: texts.fill(settings.Subject, bindings.Expand),
		Stream:  texts.fill(settings.Stream, bindings.Expand),
		Durable: texts.fill(settings.Durable, bindings.Expand),
	}
	queue.Durable = cmp.Or(queue.Durable, defaultDurable(queue.Subject, s.To))
	if texts.err == nil {
		name = settings.Subject + " as " + cmp.Or(settings.Durable, queue.Durable)
	}
	server := texts.server(settings.NATSServer, s.Pos)
	if texts.err != nil {
		return name, nil, texts.err
	}
	if consumer, err = nats.NewSource(server, queue); err != nil {
		return name, nil, texts.explain(err)
	}
	return name, consumer, nil
}

var notInDurable = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// defaultDurable depends on where the messages go, so that two processes which take one subject each get all of it.
// A change to it would have every source begin again with its stream's first message.
func defaultDurable(subject, to string) string {
	digest := sha256.Sum256([]byte(subject + " " + to))
	return fmt.Sprintf("segno-%.32s-%x", notInDurable.ReplaceAllString(to, "-"), digest[:6])
}

// natsTexts fills the ${env.X} of one binding or source, and keeps the first error.
type natsTexts struct {
	env *secret.Env
	err error
}

func (t *natsTexts) fill(text string, expand func(string, *secret.Env) (string, error)) string {
	filled, err := expand(text, t.env)
	if err == nil && filled == "" && text != "" {
		err = fmt.Errorf("%s is empty", text)
	}
	t.err = cmp.Or(t.err, err)
	return filled
}

// path finds a file from the folder of the one that names it.
func (t *natsTexts) path(text string, from source.Pos) string {
	if text == "" {
		return ""
	}
	path, err := bindings.ExpandPath(text, from, t.env)
	t.err = cmp.Or(t.err, err)
	return path
}

// server comes last, since it redacts the variables that have been read until then.
func (t *natsTexts) server(s dsl.NATSServer, from source.Pos) nats.Server {
	server := nats.Server{
		Token: t.fill(s.Token, bindings.Expand), Credentials: t.path(s.Credentials, from),
		CA: t.path(s.CA, from), Cert: t.path(s.Cert, from), Key: t.path(s.Key, from),
	}
	secrets := []string{server.Token}
	for _, written := range s.URLs {
		// One variable may hold the whole of a cluster.
		for address := range strings.SplitSeq(t.fill(written, bindings.ExpandURL), ",") {
			address = strings.TrimSpace(address)
			server.URLs = append(server.URLs, address)
			if u, err := url.Parse(address); err == nil {
				password, _ := u.User.Password()
				secrets = append(secrets, cmp.Or(password, u.User.Username())) // a user alone is a token
			}
		}
	}
	server.Redact = t.env.With(secrets...).Redact
	return server
}

func (t *natsTexts) explain(err error) error {
	if names := t.env.Names(); len(names) > 0 {
		return fmt.Errorf("%w (it reads %s from the environment)", err, strings.Join(names, ", "))
	}
	return err
}
