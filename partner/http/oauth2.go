package http

import (
	"context"
	"errors"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner/secret"
)

const (
	// renewalMargin is how long before its end a token is given up, unless that is over half its life.
	renewalMargin    = 30 * time.Second
	tokenAnswerLimit = 1 << 20
	// tokensRemembered is how many are redacted: the newest, and those that a partner may still repeat.
	tokensRemembered = 4
)

// tokens gets access tokens by RFC 6749, section 4.4, and keeps the newest.
type tokens struct {
	endpoint            *url.URL
	transport           *http.Transport
	form, authorization string

	mu      sync.Mutex
	current *token
	// fetching is nil unless a call is fetching a token. That call alone uses recent.
	fetching *fetch
	recent   []string
}

type token struct {
	text string
	// until is zero if the endpoint did not say.
	until time.Time
	// secrets has the partner's, and the recent tokens.
	secrets *secret.Env
}

// fetch has an outcome once done is closed. With neither token nor err, its call gave up.
type fetch struct {
	done  chan struct{}
	token *token
	err   error
}

func (p *Partner) newTokens(c OAuth2) (*tokens, error) {
	endpoint, ok := parseURL(c.TokenURL)
	if !ok || endpoint.User != nil {
		return nil, errors.New("oauth2.tokenUrl is not valid: it must be http:// or https:// and a host, with no user")
	}
	if p.basic != "" {
		return nil, errors.New("the URL cannot have a user beside oauth2, since both would set the header Authorization")
	}
	t := &tokens{endpoint: endpoint, transport: p.transports[use{sameOrigin(endpoint, p.base), true}]}
	form := url.Values{"grant_type": {"client_credentials"}}
	for name, value := range c.Params {
		form.Set(name, value)
	}
	if len(c.Scopes) > 0 {
		form.Set("scope", strings.Join(c.Scopes, " "))
	}
	if c.InBody {
		form["client_id"], form["client_secret"] = []string{c.ClientID}, []string{c.ClientSecret}
	} else {
		t.authorization = basic(url.QueryEscape(c.ClientID), url.QueryEscape(c.ClientSecret)) // section 2.3.1
	}
	t.form, p.secrets = form.Encode(), p.secrets.With(c.ClientSecret, t.authorization).At(endpoint.Host)
	return t, nil
}

// get returns a token. Calls that need one at the same time share one fetch, and its failure.
func (t *tokens) get(ctx context.Context, x *exchange) (*token, error) {
	for {
		t.mu.Lock()
		if current := t.current; current != nil && (current.until.IsZero() || x.now().Before(current.until)) {
			t.mu.Unlock()
			return current, nil
		}
		f := t.fetching
		if f == nil {
			f = &fetch{done: make(chan struct{})}
			t.fetching = f
			t.mu.Unlock()
			return t.lead(ctx, x, f)
		}
		t.mu.Unlock()
		select {
		case <-ctx.Done():
			return nil, x.noAnswer(ctx, x.tokenEndpoint(), t.endpoint, ctx.Err())
		case <-f.done:
			if f.token != nil || f.err != nil {
				return f.token, f.err
			}
		}
	}
}

func (t *tokens) lead(ctx context.Context, x *exchange, f *fetch) (*token, error) {
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.current, t.fetching = f.token, nil
		close(f.done)
	}()
	token, err := t.fetch(ctx, x)
	if f.token = token; ctx.Err() == nil {
		f.err = err
	}
	return token, err
}

// drop forgets a token that was refused, unless another call has replaced it already.
func (t *tokens) drop(refused *token) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current == refused {
		t.current = nil
	}
}

func (x *exchange) tokenEndpoint() string { return "the token endpoint of " + x.call.Partner }

// fetch follows no redirect: the client's secret is for that one URL.
func (t *tokens) fetch(ctx context.Context, x *exchange) (*token, error) {
	who := x.tokenEndpoint()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.endpoint.String(), strings.NewReader(t.form))
	if err != nil {
		return nil, expr.Faultf(expr.Rejected, "%s has no valid URL", who)
	}
	// To ask twice does no harm. An empty key says so without being sent, and a stale connection is then no failure.
	request.Header = http.Header{"User-Agent": {"segno"}, "Accept": {"application/json"}, "Content-Type": {formType}, "Idempotency-Key": nil}
	if t.authorization != "" {
		request.Header.Set("Authorization", t.authorization)
	}
	response, err := t.transport.RoundTrip(request)
	if err != nil {
		return nil, x.noAnswer(ctx, who, t.endpoint, err)
	}
	defer response.Body.Close()
	raw, err := readBody(response, tokenAnswerLimit)
	if status := response.StatusCode; status/100 != 2 {
		body, message := failedBody(response, raw), answered(who, status)
		fields, _ := body.(map[string]any)
		for _, key := range []string{"error", "error_description"} {
			if said, _ := fields[key].(string); said != "" {
				message += ": " + said
			}
		}
		return nil, x.withRetryAfter(x.fault(faultFor(status), message, response, body), response)
	}
	if err != nil && !errors.Is(err, errUnreadable) {
		return nil, x.noAnswer(ctx, who, t.endpoint, err)
	}
	return t.read(raw, x)
}

var tokenText = regexp.MustCompile(`^[!-~]+$`)

// read shows nothing of an answer that it cannot use, since there may be a token in it all the same.
func (t *tokens) read(raw []byte, x *exchange) (*token, error) {
	body, _ := expr.ParseJSON(raw)
	answer, _ := body.(map[string]any)
	text, _ := answer["access_token"].(string)
	if !tokenText.MatchString(text) {
		return nil, expr.Faultf(expr.Unavailable, "%s did not answer with JSON that has a valid access_token", x.tokenEndpoint())
	}
	if kind, _ := answer["token_type"].(string); kind != "" && !strings.EqualFold(kind, "bearer") {
		return nil, expr.Faultf(expr.Rejected, "%s gave a token whose token_type is not Bearer", x.tokenEndpoint())
	}
	t.recent = append(t.recent[max(len(t.recent)+1-tokensRemembered, 0):], text)
	fresh := &token{text: text, secrets: x.Partner.secrets.With(t.recent...)}
	// Some endpoints give the number as text.
	if seconds, err := strconv.ParseFloat(expr.Text(answer["expires_in"]), 64); err == nil && seconds >= 0 && seconds < math.MaxInt32 {
		life := time.Duration(seconds * float64(time.Second))
		fresh.until = x.now().Add(life - min(renewalMargin, life/2))
	}
	return fresh, nil
}
