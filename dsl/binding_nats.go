package dsl

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// NATSServer says where NATS is, and how to be let in. Its texts are as written, with their ${env.X}.
type NATSServer struct {
	URLs  []string
	Token string
	// These are files.
	Credentials, CA, Cert, Key string
}

// NATSBinding publishes to JetStream.
type NATSBinding struct {
	NATSServer
	// Subject is empty if it is the operation.
	Subject Phrase
}

// NATSSource takes the messages of a JetStream stream. Its texts may hold ${env.X}, and only Subject is never empty.
type NATSSource struct {
	NATSServer
	Subject, Stream, Durable string
}

var natsBinding = connector{
	name: "nats",
	keys: natsKeys(object{"subject": natsKey("Where to publish (the operation). It may hold ${message…}, each one token.")}),
	read: func(f *source.File, n *source.Node, c *expr.Context) any {
		return &NATSBinding{NATSServer: readNATSServer(f, n), Subject: readNATSSubject(f, n.Get("subject"), c)}
	},
}

var natsSource = connector{
	name: "nats",
	keys: natsKeys(object{
		"subject": natsKey("The subject to take. It may hold the wildcards * and >."),
		"stream":  natsKey("The stream (the one that has the subject)."),
		"durable": natsKey("The consumer's name (one made from subject and to)."),
	}),
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		if n.Get("subject") == nil {
			f.Errorf(n.Pos, "a nats source needs a subject, such as orders.placed")
		}
		return &NATSSource{
			NATSServer: readNATSServer(f, n),
			Subject:    readNATSName(f, n, "subject", natsFilter, natsFilterRule),
			Stream:     readNATSName(f, n, "stream", natsName, natsNameRule),
			Durable:    readNATSName(f, n, "durable", natsName, natsNameRule),
		}
	},
}

func natsKey(description string) object { return object{"type": "string", "description": description} }

func natsKeys(own object) object {
	maps.Copy(own, object{
		"nats":        natsKey("The server's URL, or those of a cluster with commas between. It may hold ${env.NAME}."),
		"token":       natsKey("The token to connect with, usually ${env.NAME}."),
		"credentials": natsKey("The .creds file to connect with."),
		"tls": object{"type": "object", "description": "PEM files for TLS.", "additionalProperties": false, "properties": object{
			"ca":   natsKey("The authorities to trust, in place of the system's."),
			"cert": natsKey("The client's certificate."),
			"key":  natsKey("The private key of cert."),
		}},
	})
	return own
}

const (
	natsToken       = `[^.*>\pZ\p{Cc}]+`
	natsSubjectRule = "words with a dot between, such as orders.shipped, with no white space or wildcard"
	natsFilterRule  = "words with a dot between, such as orders.placed, with no white space; a word may be *, and the last one >"
	natsNameRule    = "one word with no dot, wildcard or slash"
)

var (
	natsSubject = regexp.MustCompile(`^(` + natsToken + `\.)*` + natsToken + `$`)
	natsFilter  = regexp.MustCompile(`^((` + natsToken + `|\*)\.)*(` + natsToken + `|\*|>)$`)
	natsName    = regexp.MustCompile(`^[^.*>/\\\pZ\p{Cc}]{1,255}$`)
	natsSchemes = []string{"nats://", "tls://", "ws://", "wss://"}
)

func readNATSServer(f *source.File, n *source.Node) NATSServer {
	s := NATSServer{Token: readNATSText(f, n, "token"), Credentials: readNATSText(f, n, "credentials")}
	if urls := readNATSText(f, n, "nats"); urls != "" {
		for address := range strings.SplitSeq(urls, ",") {
			s.URLs = append(s.URLs, strings.TrimSpace(address))
		}
		// No message repeats a URL, because it may hold a password.
		if slices.ContainsFunc(s.URLs, func(address string) bool { return !mayBeNATSURL(address) }) {
			f.Errorf(n.Get("nats").Pos, "nats must be a valid URL that starts with nats:// or tls://, such as nats://localhost:4222")
		}
	}
	if tls := n.Get("tls"); tls != nil {
		before := f.Reports()
		f.Fields(tls, "tls", "ca", "cert", "key")
		s.CA, s.Cert, s.Key = readNATSText(f, tls, "ca"), readNATSText(f, tls, "cert"), readNATSText(f, tls, "key")
		if f.Reports() == before && ((s.Cert == "") != (s.Key == "") || s.CA+s.Cert == "") {
			f.Errorf(tls.Pos, "tls needs ca, or cert and key, or all three; a tls:// URL alone trusts the system's authorities")
		}
	}
	return s
}

// mayBeNATSURL checks as much of a URL as is known without the environment.
func mayBeNATSURL(address string) bool {
	parts, err := SplitEnv(address)
	if err != nil {
		return false
	}
	start, whole := strings.ToLower(parts[0].Text), !slices.ContainsFunc(parts, func(p EnvPart) bool { return p.Variable != "" })
	if u, err := url.Parse(address); whole && (err != nil || u.Hostname() == "") {
		return false
	}
	return slices.ContainsFunc(natsSchemes, func(scheme string) bool {
		return strings.HasPrefix(start, scheme) || strings.HasPrefix(scheme, start)
	})
}

// readNATSText returns a text that may hold ${env.X}, or "" if it is absent or a mistake.
func readNATSText(f *source.File, parent *source.Node, key string) string {
	n := parent.Get(key)
	if n == nil {
		return ""
	}
	switch _, err := SplitEnv(n.Text); {
	case n.Kind != source.Text && n.Kind != source.Number:
		f.Errorf(n.Pos, "%s must be text, not %s", key, n.Kind)
	case n.Text == "":
		f.Errorf(n.Pos, "%s cannot be empty", key)
	case err != nil:
		f.Errorf(n.Pos, "%v", err)
	case n.Plain && key == "token" && envHole.MatchString("${"+n.Text+"}"):
		f.Errorf(n.Pos, "this is text, but reads as an expression: write ${%s} for its value, or put it in quotes to mean the text", n.Text)
	default:
		return n.Text
	}
	return ""
}

func readNATSName(f *source.File, parent *source.Node, key string, form *regexp.Regexp, rule string) string {
	text := readNATSText(f, parent, key)
	parts, _ := SplitEnv(text)
	var name Phrase
	for _, part := range parts {
		name = append(name, PhrasePart{EnvPart: part})
	}
	if text != "" && !form.MatchString(sampleOf(name)) {
		f.Errorf(parent.Get(key).Pos, "%s must be %s", key, rule)
	}
	return text
}

func readNATSSubject(f *source.File, n *source.Node, c *expr.Context) Phrase {
	if n == nil {
		return nil
	}
	before := f.Reports()
	subject := readPhrase(f, n, "subject", c)
	if f.Reports() == before && !natsSubject.MatchString(sampleOf(subject)) {
		f.Errorf(n.Pos, "subject must be %s", natsSubjectRule)
	}
	return subject
}

// sampleOf puts a letter in each hole, so that the form of the rest can be checked.
func sampleOf(phrase Phrase) string {
	var b strings.Builder
	for _, part := range phrase {
		if b.WriteString(part.Text); part.Variable != "" || part.Hole != nil {
			b.WriteByte('x')
		}
	}
	return b.String()
}
