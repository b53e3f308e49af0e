package webhook

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/segno/segno/expr"
)

// scheme is one sender's way of signing with HMAC-SHA256.
type scheme interface {
	// key returns the bytes that a secret stands for. An error does not quote it.
	key(secret string) ([]byte, error)
	// claim reads the headers, of which none is to be believed yet.
	claim(http.Header) (claim, error)
	// open reads a body whose signature is good.
	open(header http.Header, c claim, body []byte) event
}

var schemes = map[string]scheme{"stripe": stripe{}, "github": github{}, "standard": standard{}}

// claim is what a request says of itself.
type claim struct {
	// prefix is signed in front of the body.
	prefix string
	// time is in Unix seconds, or empty if the scheme has none.
	time       string
	signatures [][]byte
}

// offer adds a signature, if it could be decoded. Another one may still be good.
func (c *claim) offer(signature []byte, err error) {
	if err == nil {
		c.signatures = append(c.signatures, signature)
	}
}

// event is the content of a request.
type event struct {
	// id is the same when it is sent again, or empty if a repeat cannot be told from a new event.
	id         string
	value      expr.Value
	unreadable error
	// ping is true if the sender is only trying the address.
	ping bool
}

// eventOf reads a payload, whose digest is its identity until the scheme has added to that or replaced it.
func eventOf(payload []byte) event {
	digest := sha256.Sum256(payload)
	e := event{id: "body " + hex.EncodeToString(digest[:])}
	e.value, e.unreadable = expr.ParseData(payload)
	return e
}

func (e event) field(name string) expr.Value {
	fields, _ := e.value.(map[string]any)
	return fields[name]
}

// stripe sends "Stripe-Signature: t=TIME,v1=HEX,v1=HEX", over TIME.BODY.
type stripe struct{}

// The key is the whole secret, whsec_ included.
func (stripe) key(secret string) ([]byte, error) { return []byte(secret), nil }

func (stripe) claim(header http.Header) (c claim, err error) {
	for item := range strings.SplitSeq(header.Get("Stripe-Signature"), ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(item), "="); name {
		case "t":
			c.time, c.prefix = value, value+"."
		case "v1":
			c.offer(hex.DecodeString(value))
		}
	}
	if c.time == "" || c.signatures == nil {
		err = errors.New("the header Stripe-Signature must have t=TIME and v1=HEX")
	}
	return c, err
}

// Only an event's own id tells a repeat. Any other is that of a thing, of which there may be many events.
func (stripe) open(_ http.Header, c claim, body []byte) event {
	e := eventOf(body)
	e.id += " at " + c.time
	if id, _ := e.field("id").(string); strings.HasPrefix(id, "evt_") {
		e.id = "id " + id
	}
	return e
}

// github sends "X-Hub-Signature-256: sha256=HEX", over the body alone. X-GitHub-Delivery is not signed, so it
// counts only together with the payload: an old payload sent under a coming id cannot displace that event.
type github struct{}

func (github) key(secret string) ([]byte, error) { return []byte(secret), nil }

func (github) claim(header http.Header) (c claim, err error) {
	if signature, ok := strings.CutPrefix(header.Get("X-Hub-Signature-256"), "sha256="); ok {
		c.offer(hex.DecodeString(signature))
	}
	if c.signatures == nil {
		err = errors.New("the header X-Hub-Signature-256 must be sha256=HEX")
	}
	return c, err
}

func (github) open(header http.Header, _ claim, body []byte) event {
	if bytes.HasPrefix(body, []byte("payload=")) {
		if form, err := url.ParseQuery(string(body)); err == nil {
			body = []byte(form.Get("payload"))
		}
	}
	e := eventOf(body)
	if delivery := header.Get("X-GitHub-Delivery"); delivery != "" {
		e.id += " in " + delivery
	} else {
		e.id = ""
	}
	e.ping = header.Get("X-GitHub-Event") == "ping" || e.field("zen") != nil && e.field("hook_id") != nil
	return e
}

// standard is Standard Webhooks: "webhook-signature: v1,BASE64 v1,BASE64", over ID.TIME.BODY.
type standard struct{}

func (standard) key(secret string) ([]byte, error) {
	if strings.HasPrefix(secret, "whpk_") || strings.HasPrefix(secret, "whsk_") {
		return nil, errors.New("is an ed25519 key, but only symmetric secrets (whsec_) are supported")
	}
	key, err := decodeBase64(strings.TrimPrefix(secret, "whsec_"))
	if err != nil {
		return nil, errors.New("must be base64, with or without whsec_ in front")
	}
	return key, nil
}

func (standard) claim(header http.Header) (c claim, err error) {
	id := header.Get("Webhook-Id")
	c.time = header.Get("Webhook-Timestamp")
	c.prefix = id + "." + c.time + "."
	for item := range strings.FieldsSeq(header.Get("Webhook-Signature")) {
		if signature, ok := strings.CutPrefix(item, "v1,"); ok {
			c.offer(decodeBase64(signature))
		}
	}
	if id == "" || c.time == "" || c.signatures == nil {
		err = errors.New("the headers webhook-id, webhook-timestamp and webhook-signature (v1,BASE64) are required")
	}
	return c, err
}

func (standard) open(header http.Header, _ claim, body []byte) event {
	e := eventOf(body)
	e.id = "id " + header.Get("Webhook-Id")
	return e
}

func decodeBase64(text string) ([]byte, error) {
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
}
