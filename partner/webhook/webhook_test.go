package webhook_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/webhook"
)

// hook is a webhook and its sink.
type hook struct {
	partner.Sink
	http.Handler
	got     []partner.Delivery
	failure error
	log     strings.Builder
}

func (h *hook) MessageLimit() int { return 200 }

func (h *hook) Deliver(_ context.Context, d partner.Delivery) (partner.Receipt, error) {
	h.got = append(h.got, d)
	return partner.Receipt{Message: "1", Fate: "held"}, h.failure
}

func newHook(t *testing.T, scheme string, secrets ...string) *hook {
	v, err := webhook.New(scheme, secrets)
	if err != nil {
		t.Fatal(err)
	}
	h := &hook{}
	h.Handler = v.Handler(h, slog.New(slog.NewTextHandler(&h.log, nil)))
	return h
}

// send makes a request with headers written as "Name: value".
func (h *hook) send(method string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, "/hook", body), httptest.NewRecorder()
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	h.ServeHTTP(w, r)
	return w
}

func (h *hook) post(body string, headers ...string) int {
	return h.send("POST", strings.NewReader(body), headers...).Code
}

func mac(key, text string) []byte {
	m := hmac.New(sha256.New, []byte(key))
	m.Write([]byte(text))
	return m.Sum(nil)
}

// secret is its own key for Stripe and GitHub, and stands for "key" in Standard Webhooks.
const secret = "whsec_a2V5"

var signers = map[string]func(body string, at int64) []string{
	"stripe": func(body string, at int64) []string {
		return []string{fmt.Sprintf("Stripe-Signature: t=%d,v1=zz,v1=%x,v1=00,v0=11", at, mac(secret, fmt.Sprint(at, ".", body)))}
	},
	"github": func(body string, _ int64) []string {
		return []string{fmt.Sprintf("X-Hub-Signature-256: sha256=%x", mac(secret, body))}
	},
	"standard": func(body string, at int64) []string {
		signature := base64.StdEncoding.EncodeToString(mac("key", fmt.Sprint("msg_1.", at, ".", body)))
		return []string{"webhook-id: msg_1", fmt.Sprint("webhook-timestamp: ", at), "webhook-signature: v1a,AAAA v1,! v1," + signature + " v1,AAAA"}
	},
}

func TestKnownSignatures(t *testing.T) {
	for _, c := range []struct {
		scheme, secret, body string
		at                   int64
		headers              []string
	}{
		// From GitHub's "Validating webhook deliveries".
		{"github", "It's a Secret to Everybody", "Hello, World!", 0,
			[]string{"X-Hub-Signature-256: sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"}},
		// From the reference libraries of Standard Webhooks.
		{"standard", "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", `{"test": 2432232314}`, 1614265330,
			[]string{"webhook-id: msg_p5jXN8AQM9LWM0D4loKWxJek", "webhook-timestamp: 1614265330", "webhook-signature: v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="}},
		// Computed with openssl dgst -sha256 -hmac.
		{"stripe", "whsec_test_secret", `{"id":"evt_1","object":"event"}`, 1700000000,
			[]string{"Stripe-Signature: t=1700000000,v1=0c8670ed117751cc551a20e35839447075c42800ea3cf3e8a2fbda99cd1e6edd"}},
	} {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(time.Unix(c.at, 0)))
			if h := newHook(t, c.scheme, c.secret); h.post(c.body, c.headers...) != 202 || len(h.got) != 1 {
				t.Errorf("%s: not taken: %s", c.scheme, &h.log)
			}
		})
	}
}

func TestOnlyWhatIsSignedAndFreshIsTaken(t *testing.T) {
	const body = `{"id": "evt_1", "amount": 10.50}`
	for scheme, sign := range signers {
		synctest.Test(t, func(t *testing.T) {
			now, stale := time.Now().Unix(), 401
			if scheme == "github" {
				stale = 202
			}
			good := sign(body, now)
			changed := func(from, to string) []string {
				return strings.Split(strings.NewReplacer(from, to).Replace(strings.Join(good, "\n")), "\n")
			}
			cases := []struct {
				status  int
				body    string
				headers []string
			}{
				{202, body, good}, {202, body, sign(body, now-300)}, {202, body, sign(body, now+300)},
				{stale, body, sign(body, now-301)}, {stale, body, sign(body, now+301)}, {stale, body, sign(body, -1<<63)},
				{stale, body, changed(fmt.Sprint(now), fmt.Sprint(now+1))}, {stale, body, changed(fmt.Sprint(now), "soon")},
				{stale, body, changed(fmt.Sprint(now), "")}, {stale, body, changed("v1", "v0")},
				{401, body + "\n", good}, {401, body, nil}, {401, body, good[1:]},
			}
			for i, c := range cases {
				h := newHook(t, scheme, "whsec_b2xk", secret, "bmV3")
				if status := h.post(c.body, c.headers...); status != c.status || (len(h.got) == 1) != (status == 202) {
					t.Errorf("%s %d: got %d and %d deliveries, want %d", scheme, i, status, len(h.got), c.status)
				} else if status == 202 && string(expr.JSON(h.got[0].Body)) != `{"amount":10.50,"id":"evt_1"}` {
					t.Errorf("%s %d: delivered %v", scheme, i, h.got)
				}
			}
			other := newHook(t, scheme, "whsec_b2xk")
			if other.post(body, good...) != 401 || other.post(body) != 401 || strings.Count(other.log.String(), "is refused") != 1 {
				t.Errorf("%s: another secret: %s", scheme, &other.log)
			}
		})
	}
}

func TestOnlyARepeatHasTheSameKey(t *testing.T) {
	for _, c := range []struct {
		scheme, first, second string
		// anew gives the second another time and X-GitHub-Delivery.
		anew, same bool
	}{
		{"stripe", `{"id":"evt_a","pending_webhooks":2}`, `{"id":"evt_a","pending_webhooks":1}`, true, true},
		{"stripe", `{"id":"evt_a"}`, `{"id":"evt_b"}`, false, false},
		{"stripe", `{"id":"a","paid":1}`, `{"id":"a","paid":2}`, false, false},
		{"stripe", `{"id":"a"}`, `{"id":"a"}`, true, false},
		{"stripe", `[1]`, `[1]`, false, true},
		{"standard", `1`, `2`, true, true},
		{"github", `{"id":"a"}`, `{"id":"a"}`, false, true},
		{"github", `{"id":"a"}`, `{"id":"a"}`, true, false},
		{"github", `{"id":"a & b"}`, "payload=" + url.QueryEscape(`{"id":"a & b"}`), false, true},
		{"github", `{"id":"a"}`, `{"id":"a","n":2}`, false, false},
	} {
		h, at := newHook(t, c.scheme, secret), time.Now().Unix()
		for _, body := range []string{c.first, c.second} {
			h.post(body, append(signers[c.scheme](body, at), fmt.Sprint("X-GitHub-Delivery: ", at))...)
			if c.anew {
				at++
			}
		}
		if len(h.got) != 2 || h.got[1].Unreadable != nil || h.got[0].Key == "" || (h.got[0].Key == h.got[1].Key) != c.same {
			t.Errorf("%+v: got %+v", c, h.got)
		}
	}
	h := newHook(t, "github", secret)
	if h.post("1", signers["github"]("1", 0)...); h.got[0].Key != "" {
		t.Errorf("with no X-GitHub-Delivery the key is %q", h.got[0].Key)
	}
}

func TestAPingIsNoMessage(t *testing.T) {
	h := newHook(t, "github", secret)
	for body, event := range map[string]string{`{}`: "ping", `{"zen":"Less.","hook_id":1}`: "push"} {
		if status := h.post(body, signers["github"](body, 0)[0], "X-GitHub-Event: "+event); status != 202 || h.got != nil {
			t.Errorf("%s: got %d and %v", body, status, h.got)
		}
	}
	if status := h.post(`{}`, "X-GitHub-Event: ping"); status != 401 {
		t.Errorf("unsigned: got %d", status)
	}
}

func TestSignedNonsenseIsPassedOnAsUnreadable(t *testing.T) {
	h := newHook(t, "github", secret)
	h.post("{\xff", signers["github"]("{\xff", 0)...)
	if h.got[0].Unreadable == nil || h.got[0].KeepRefused || h.got[0].Body != "{\uFFFD" {
		t.Errorf("got %+v", h.got)
	}
}

func TestAnswersAreThoseOfTheAPI(t *testing.T) {
	for want, failure := range map[string]error{
		`202 {"message":"1","instance":null,"fate":"held"}`:                  nil,
		`400 {"error":"invalidMessage","message":"why"}`:                     expr.Faultf("invalidMessage", "why"),
		`404 {"error":"noInstance","message":"why"}`:                         expr.Faultf("noInstance", "why"),
		`409 {"error":"duplicate","message":"why"}`:                          expr.Faultf("duplicate", "why"),
		`429 {"error":"tooManyHeld","message":"too many messages are held"}`: partner.ErrTooManyHeld,
	} {
		h := newHook(t, "github", secret)
		h.failure = failure
		w := h.send("POST", strings.NewReader("1"), signers["github"]("1", 0)...)
		if got := fmt.Sprint(w.Code, " ", w.Body); got != want+"\n" || (w.Header().Get("Retry-After") != "") != (w.Code == 429) {
			t.Errorf("got %s with %v, want %s", got, w.Header(), want)
		}
	}
}

func TestRefusals(t *testing.T) {
	large := strings.Repeat("1", 201)
	for _, c := range []struct {
		method string
		body   io.Reader
		want   string
	}{
		{"GET", nil, `405 {"error":"methodNotAllowed"`},
		{"POST", strings.NewReader(large), `413 {"error":"invalidMessage"`},
		{"POST", iotest.HalfReader(strings.NewReader(large)), `413 {"error":"invalidMessage"`},
		{"POST", iotest.ErrReader(io.ErrUnexpectedEOF), `400 {"error":"invalidMessage"`},
		{"POST", strings.NewReader("1"), `503 {"error":"unavailable"`},
	} {
		h := newHook(t, "github", secret)
		h.failure = errors.New("/var/segno.db is full")
		w := h.send(c.method, c.body, signers["github"]("1", 0)...)
		if got := fmt.Sprint(w.Code, " ", w.Body); !strings.HasPrefix(got, c.want) || strings.Contains(got, "segno.db") || (h.got != nil) != (w.Code == 503) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestUselessSecrets(t *testing.T) {
	for _, c := range [][3]string{
		{"github", "", "empty"}, {"stripe", " ", "empty"}, {"stripe", "whsec_", "empty"}, {"standard", "whsec_==", "empty"},
		{"standard", "whsec_hunter!", "base64"}, {"standard", "whpk_hunter", "ed25519"},
	} {
		_, err := webhook.New(c[0], []string{secret, c[1]})
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "secret 2 ") || !strings.Contains(got, c[2]) || strings.Contains(got, "hunter") {
			t.Errorf("%q: got %v", c, err)
		}
	}
}
