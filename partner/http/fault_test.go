package http

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/secret"
)

func faultOf(t *testing.T, c Config) *expr.Fault {
	t.Helper()
	value, err := dial(t, c).Call(t.Context(), pay)
	fault, ok := errors.AsType[*expr.Fault](err)
	if !ok {
		t.Fatalf("got %v, %v, want a fault", value, err)
	}
	return fault
}

// variables is an environment from which these values have been read.
func variables(values ...string) *secret.Env {
	env := secret.Lookup(func(name string) (string, bool) { return name, true })
	for _, value := range values {
		env.Get(value)
	}
	return env
}

func TestStatusesBecomeFaults(t *testing.T) {
	for _, c := range []struct {
		status           int
		body, want, data string
	}{
		{402, `{"fault": "other"}`, "declined: bank.pay answered 402 Payment Required", `{"fault":"other"}`},
		{500, `{"fault": "noStock", "message": "none left"}`, "noStock: none left", `{"fault":"noStock","message":"none left"}`},
		{400, `{"fault": 5, "message": "why"}`, "rejected: bank.pay answered 400 Bad Request: why", `{"fault":5,"message":"why"}`},
		{404, ``, "rejected: bank.pay answered 404 Not Found", `null`},
		{408, `[]`, "unavailable: bank.pay answered 408 Request Timeout", `[]`},
		{429, `{broken`, "unavailable: bank.pay answered 429 Too Many Requests", `"{broken"`},
		{599, strings.Repeat("1", 1001), "unavailable: bank.pay answered 599", `null`},
	} {
		base := listen(t, answering(c.status, "application/json", c.body, "X-Request-ID", "r1"))
		fault := faultOf(t, Config{URL: base, Options: Options{Faults: map[int]string{402: "declined"}}})
		data := fault.Data.(map[string]any)
		if fault.Error() != c.want || data["status"] != c.status || string(expr.JSON(data["body"])) != c.data || data["headers"].(map[string]any)["x-request-id"] != "r1" {
			t.Errorf("%d: got %v with %s", c.status, fault, expr.JSON(data))
		}
	}
}

func TestRetryAfter(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"120":                           2 * time.Minute,
		"Tue, 01 Jan 2030 00:00:30 GMT": 30 * time.Second,
		"Mon, 31 Dec 2029 00:00:00 GMT": 0,
		"99999999999999999999999":       9223372036 * time.Second,
		"-1":                            0,
		"soon":                          0,
	} {
		base := listen(t, answering(503, "", "", "Retry-After", header, "Date", "Tue, 01 Jan 2030 00:00:00 GMT"))
		_, err := dial(t, Config{URL: base}).Call(t.Context(), pay)
		var got time.Duration
		if after, ok := errors.AsType[*partner.RetryAfter](err); ok {
			got = after.Wait
		}
		if got != want || outcome(nil, err) != expr.Unavailable {
			t.Errorf("%s: got %v after %v, want %v", header, err, got, want)
		}
	}
}

// refusing returns a URL at which nobody listens. Its port is that of a client, as a free one could be taken by another test.
func refusing(t *testing.T) string {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}}
	client, err := dialer.DialContext(t.Context(), "tcp", strings.TrimPrefix(listen(t, http.NotFound), "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return "http://" + client.LocalAddr().String()
}

func TestNoAnswerShowsNoSecret(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	dropping := listen(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })

	for base, cause := range map[string]string{refusing(t): "refused", untrusted.URL: "certificate", dropping: "closed early"} {
		url := strings.Replace(base, "//", "//ann:hunter2@", 1) + "/hunter3?key=hunter4"
		got := faultOf(t, Config{URL: url}).Error()
		if !strings.HasPrefix(got, "unavailable: no answer from bank.pay at "+base+": ") || !strings.Contains(got, cause) || strings.Contains(got, "hunter") {
			t.Errorf("got %s", got)
		}
		got = faultOf(t, Config{URL: url, Secrets: variables(url)}).Error()
		if !strings.Contains(got, cause) || strings.Contains(got, "127.0.0.1") || strings.Contains(got, "hunter") {
			t.Errorf("with a secret URL: got %s", got)
		}
	}
}

func TestEchoedSecretsAreRedacted(t *testing.T) {
	for _, c := range []struct {
		status            int
		contentType, body string
	}{
		{401, "application/json", `{"fault": "s3<cr&t/", "message": "bad s3\u003ccr\u0026t\/", "s3<cr&t/": [{"a": "hunter2"}, 90210]}`},
		{401, "application/xml", `<e k="s3&lt;cr&amp;t/"><![CDATA[s3<cr&t/]]> hunter&#50;</e>`},
		{401, "application/xml", `<e>hun<b>ter2</b></e>`},
		{401, "application/xml", `<hunter2/>`},
		{404, "text/html", `no /pay?key=s3%3Ccr%26t%2F for s3&lt;cr&amp;t/`},
		{200, "application/json", `{"hunter2": 1, "hunter2": 2}`},
	} {
		base := listen(t, func(w http.ResponseWriter, r *http.Request) {
			answering(c.status, c.contentType, c.body, "X-Got", r.Header.Get("Authorization"))(w, r)
		})
		fault := faultOf(t, Config{URL: strings.Replace(base, "//", "//ann:hunter2@", 1), Secrets: variables("Bearer s3<cr&t/", "90210")})
		got := fmt.Sprint(fault, string(expr.JSON(fault.Data)))
		for _, secret := range []string{"s3", "ter2", "YW5u", "90210"} {
			if strings.Contains(got, secret) || !strings.Contains(got, `"x-got":"[redacted]"`) {
				t.Errorf("%s is in %s", secret, got)
			}
		}
	}
}

func TestNewRefusesWithoutRepeating(t *testing.T) {
	for _, c := range []Config{
		{URL: "hunter2"}, {URL: "ftp://hunter2"}, {URL: "http://a:hunter2@"}, {URL: "http://a:hunter2/"},
		{URL: "http://localhost", Options: header("A", "hunter2\r\nB: c")},
		{URL: "http://localhost", Allow: []Prefix{{URL: "http://a:hunter2@localhost"}}},
		{URL: "http://localhost", OAuth2: &OAuth2{TokenURL: "hunter2"}},
		{URL: "http://a:hunter2@localhost", OAuth2: &OAuth2{TokenURL: "http://localhost"}},
		{URL: "http://localhost", TLS: TLS{CA: []byte("hunter2")}},
		{URL: "http://localhost", TLS: TLS{Cert: []byte("hunter2"), Key: []byte("hunter2")}},
	} {
		if _, err := New(c); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

func TestAFaultKeyCountsUnderAnyContentType(t *testing.T) {
	for _, contentType := range []string{"", "text/plain", "text/html; charset=iso-8859-1", "application/xml"} {
		base := listen(t, answering(500, contentType, `{"fault": "noStock", "message": "none left"}`))
		if got := faultOf(t, Config{URL: base}).Error(); got != "noStock: none left" {
			t.Errorf("%q: got %s", contentType, got)
		}
	}
}

func TestAFaultsNameIsRedactedAsAnAnswerIs(t *testing.T) {
	base := listen(t, answering(402, "application/json", `{"fault": "invalid_test_card", "message": "a test"}`))
	for variable, want := range map[string]string{"test": "invalid_test_card: a [redacted]", "test_card": "invalid_[redacted]: a test"} {
		if got := faultOf(t, Config{URL: base, Secrets: variables(variable)}).Error(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
