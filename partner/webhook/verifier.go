// Package webhook is the source that takes signed HTTP requests, as Stripe, GitHub and Standard Webhooks send them.
package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// replayWindow is how many seconds a signed time may be from now, either way.
const replayWindow = 300

// Verifier knows one sender's signatures.
type Verifier struct {
	scheme scheme
	keys   [][]byte
}

// New returns a verifier for the scheme stripe, github or standard, which accepts a signature by any of the
// secrets. An error never quotes one.
func New(scheme string, secrets []string) (*Verifier, error) {
	v := &Verifier{scheme: schemes[scheme]}
	if v.scheme == nil {
		return nil, fmt.Errorf("there is no scheme %q", scheme)
	}
	for i, secret := range secrets {
		which := "the secret"
		if len(secrets) > 1 {
			which = fmt.Sprintf("secret %d", i+1)
		}
		if strings.TrimPrefix(strings.Trim(secret, " \t\r\n="), "whsec_") == "" {
			return nil, fmt.Errorf("%s is empty, so anybody could sign", which)
		}
		key, err := v.scheme.key(secret)
		if err != nil {
			return nil, fmt.Errorf("%s %w", which, err)
		}
		v.keys = append(v.keys, key)
	}
	return v, nil
}

// claim refuses what it can before the body is read.
func (v *Verifier) claim(header http.Header, now time.Time) (claim, error) {
	c, err := v.scheme.claim(header)
	if err != nil || c.time == "" {
		return c, err
	}
	seconds, err := strconv.ParseInt(c.time, 10, 64)
	switch {
	case err != nil:
		return c, errors.New("the timestamp is not a number of seconds")
	case seconds < now.Unix()-replayWindow || seconds > now.Unix()+replayWindow:
		return c, errors.New("the timestamp is more than 5 minutes from the server's clock")
	}
	return c, nil
}

// signed compares every signature with that of every key, in constant time.
func (v *Verifier) signed(c claim, body []byte) (good bool) {
	for _, key := range v.keys {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(c.prefix))
		mac.Write(body)
		want := mac.Sum(nil)
		for _, signature := range c.signatures {
			good = hmac.Equal(signature, want) || good
		}
	}
	return good
}
