package bindings_test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

// witness is a server that notes each request. It answers /STATUS?to=URL with that status and location.
type witness struct {
	*httptest.Server
	mu   sync.Mutex
	seen []string
}

func newWitness(t *testing.T) *witness {
	w := &witness{}
	w.Server = httptest.NewServer(w)
	t.Cleanup(w.Close)
	return w
}

func (w *witness) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	line := r.Method + " " + r.RequestURI
	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		if strings.HasPrefix(name, "X-") || name == "Authorization" || name == "Cookie" {
			line += " " + name + "=" + r.Header.Get(name)
		}
	}
	if body, _ := io.ReadAll(r.Body); len(body) > 0 {
		line += " " + strings.TrimPrefix(r.Header.Get("Content-Type"), "application/") + " " + string(body)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen = append(w.seen, line)
	var status int
	if _, err := fmt.Sscanf(r.URL.Path, "/%d", &status); err == nil {
		out.Header().Set("Location", r.URL.Query().Get("to"))
		out.WriteHeader(status)
	}
}

// take returns the requests since it was last asked.
func (w *witness) take() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	seen := strings.Join(w.seen, "; ")
	w.seen = nil
	return seen
}

func callOp(t *testing.T, binding string, env map[string]string, message, at string) (expr.Value, error) {
	t.Helper()
	p, err := build(t, binding, env)
	if err != nil {
		t.Fatal(err)
	}
	defer p.(io.Closer).Close()
	value, err := expr.ParseData([]byte(message))
	if err != nil {
		t.Fatal(err)
	}
	return p.Call(t.Context(), partner.Call{Partner: "p", Operation: "op", Message: value, At: at})
}

func TestOperations(t *testing.T) {
	w := newWitness(t)
	env := map[string]string{"URL": w.URL + "/v1", "ODD": "a/{b}"}
	const refused = "invalidMessage: p.op cannot take the message: "
	for _, c := range []struct{ operation, message, want string }{
		{`POST /charges/{id}/refunds`, `{"id": "ch_1", "amount": 10.50}`, `POST /v1/charges/ch_1/refunds json {"amount":10.50}`},
		{`PUT /é/{id}/{id}`, `{"id": "../x?b=c#d:\n$(e) %2F"}`, `PUT /v1/%C3%A9` + strings.Repeat(`/..%2Fx%3Fb%3Dc%23d%3A%0A%24%28e%29%20%252F`, 2) + ` json {}`},
		{`PURGE /{a.b}/{c.d}?v=1&q={q}`, `{"a": {"b": 1}, "c": {"d": true, "e": 2}, "q": "&x=y"}`, `PURGE /v1/1/true?v=1&q=%26x%3Dy json {"c":{"e":2}}`},
		{`/${env.ODD}/`, `[1]`, `POST /v1/a%2F%7Bb%7D/ json [1]`},
		{`PATCH /`, `1`, `PATCH /v1 json 1`},
		{`GET`, `null`, `GET /v1/op`},
		{`GET /s?v=1`, `{"tag": ["a b", "c"], "no": null, "at": {"gt": 1}, "l": [{"x": 1}]}`, `GET /v1/s?v=1&at%5Bgt%5D=1&l%5B0%5D%5Bx%5D=1&tag=a%20b&tag=c`},
		{`DELETE /{id}?q={q}`, `{"id": 7, "q": "", "why": "&"}`, `DELETE /v1/7?q= json {"why":"&"}`},
		{`DELETE /{id}`, `{"id": 7}`, `DELETE /v1/7`},
		{`DELETE /a`, `null`, `DELETE /v1/a`},
		{`DELETE /a`, `[1]`, `DELETE /v1/a json [1]`},
		{`HEAD /a`, `{"b": 1}`, `HEAD /v1/a?b=1`},
		{`PUT /{id}/{to.city}`, `<o id="1"><to><city> Ulm </city></to></o>`, `PUT /v1/1/Ulm xml; charset=utf-8 <o id="1"><to><city> Ulm </city></to></o>`},
		{`GET /{id}`, `<o><id>1</id></o>`, `GET /v1/1`},
		{`{encoding: form}`, `{"a": {"b": ["c d", {"e": false}]}, "f": "", "g": null, "h&": 1.50}`, `POST /v1/op x-www-form-urlencoded a%5Bb%5D%5B0%5D=c+d&a%5Bb%5D%5B1%5D%5Be%5D=false&f=&h%26=1.50`},
		{`{encoding: form}`, `<a/>`, `POST /v1/op xml; charset=utf-8 <a/>`},
		{`{encoding: xml}`, `"<a/>"`, `POST /v1/op xml; charset=utf-8 <a/>`},
		{
			`{method: GET, path: "/{id}", headers: {X-A: "${env.ODD}:${message.id + 1} $${env.ODD}", X-B: "${message?.b}"}}`, `{"id": 1}`,
			`GET /v1/1 X-A=a/{b}:2 ${env.ODD}`,
		},

		{`GET /{id}`, `{"id": ".."}`, refused + `its field id is ".."`},
		{`GET /{id}`, `{"id": "."}`, refused + `its field id is "."`},
		{`DELETE /a/{id}`, `{"id": ""}`, refused + `its field id is ""`},
		{`GET /{a.b}`, `{"a": 1}`, refused + "the URL needs its field a.b"},
		{`GET /a?b={b}`, `{"b": null}`, refused + "the URL needs its field b"},
		{`GET /{id}`, `{"id": [1]}`, refused + "the URL needs one value"},
		{`GET /{id}`, `<o><id>1</id><id>2</id></o>`, refused + "{id} in the URL is ambiguous"},
		{`GET /{id}`, `<a id="3"><id>3</id></a>`, refused + "{id} in the URL is ambiguous"},
		{`GET /a?tenant=1`, `{"tenant": 2}`, refused + `its field "tenant" is in the URL's query`},
		{`GET /a`, `<a/>`, refused + "it must be a map"},
		{`{encoding: form}`, `[1]`, refused + "it must be a map"},
		{`{encoding: form}`, `{"a": {"b][c": 1}}`, refused + `the key "b][c"`},
		{`{encoding: form}`, `{"` + strings.Repeat("a", 5000) + `": [1]}`, refused + "the name of the field"},
		{`{encoding: xml}`, `{"a": 1}`, refused + "its encoding is xml"},
		{`{headers: {X-A: "${message}"}}`, `"a\r\nX-B: c"`, refused + "the header X-A"},
		{`{headers: {X-A: "${message}"}}`, `"a\n"`, refused + "the header X-A"},
		{`{headers: {X-A: "${message}"}}`, `"a\u0000"`, refused + "the header X-A"},
		{`{headers: {X-A: "${message.a}"}}`, `{}`, "selectionFailure: p.op cannot take the message: the header X-A"},
	} {
		_, err := callOp(t, "\n    http: ${env.URL}\n    operations:\n      op: "+c.operation, env, c.message, "")
		if got := w.take(); err == nil && got != c.want || err != nil && (got != "" || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("%s with %.80s\n got %s, %v\nwant %s", c.operation, c.message, got, err, c.want)
		}
	}
}

func TestAnOperationsOptionsComeFirst(t *testing.T) {
	w := newWitness(t)
	const shared = `http: "${env.URL}", headers: {X-A: 1, X-B: 2}, encoding: form, faults: {402: declined, 404: gone}`
	for operation, want := range map[string]string{
		`/404`:                                  "gone POST /404 X-A=1 X-B=2 x-www-form-urlencoded a=1",
		`{path: /402, faults: {404: noCharge}}`: "declined POST /402 X-A=1 X-B=2 x-www-form-urlencoded a=1",
		`{path: /404, faults: {404: noCharge}, encoding: json, headers: {x-a: 3}}`: `noCharge POST /404 X-A=3 X-B=2 json {"a":1}`,
	} {
		_, err := callOp(t, "{"+shared+", operations: {op: "+operation+"}}", map[string]string{"URL": w.URL}, `{"a": 1}`, "")
		if got := expr.AsFault(err, "").Name + " " + w.take(); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestAtAndRedirectsKeepToWhatIsAllowed(t *testing.T) {
	own, other, stranger := newWitness(t), newWitness(t), newWitness(t)
	ownHost, otherHost := own.Listener.Addr().String(), other.Listener.Addr().String()
	env := map[string]string{"OWN": ownHost, "OTHER": other.URL, "KEY": "k"}
	const all, public = " Authorization=Basic YTpi Cookie=c X-Key=k X-Version=1", " X-Version=1"
	for _, c := range []struct{ operation, at, own, other, fault string }{
		{at: own.URL + "/cb?a=1&key=mine", own: "GET /cb?a=1&key=k" + all},
		{at: other.URL + "/hooks/1?a=1", other: "GET /hooks/1?a=1" + public},
		{at: other.URL + "/twin/", other: "GET /twin/?key=k" + all},
		{at: other.URL + "/hooks/eu?a=1", operation: "GET /orders?b=2", other: "GET /hooks/eu/orders?a=1&b=2" + public},
		{at: other.URL + "/hooks", operation: "GET /${env.KEY}", fault: "its path holds a secret"},
		{at: other.URL + "/hooks/%2e%2e/admin", fault: "neither in the binding's origin"},
		{at: stranger.URL + "/hooks", fault: "neither in the binding's origin"},
		{at: "https://" + otherHost + "/hooks", fault: "neither in the binding's origin"},
		{at: own.URL + "@" + otherHost + "/hooks", fault: "cannot have a user"},
		{at: "/cb", fault: "not a URL"},
		{at: own.URL + "/a\r\nb", fault: "not a URL"},

		{operation: "GET /302?to=/new", own: "GET /302?key=k&to=/new" + all + "; GET /new" + all},
		{operation: "GET /307?to=" + other.URL + "/hooks", own: "GET /307?key=k&to=" + other.URL + "/hooks" + all, other: "GET /hooks" + public},
		{operation: "GET /307?to=" + other.URL + "/twin", own: "GET /307?key=k&to=" + other.URL + "/twin" + all, other: "GET /twin" + all},
		{operation: "GET /307?to=" + other.URL, own: "GET /307?key=k&to=" + other.URL + all, fault: "not followed"},
		{at: other.URL + "/308?to=" + own.URL, other: "GET /308?to=" + own.URL + public, own: "GET /" + public},
		{at: other.URL + "/308?to=" + stranger.URL, other: "GET /308?to=" + stranger.URL + public, fault: "not followed"},
	} {
		_, err := callOp(t, `
    http: http://a:b@${env.OWN}?key=${env.KEY}
    headers: {X-Key: "${env.KEY}", X-Version: 1, Cookie: c}
    allow: ["${env.OTHER}/hooks", "${env.OTHER}/308", {url: "${env.OTHER}/twin", credentials: true}]
    operations:
      op: `+cmp.Or(c.operation, "GET"), env, "null", c.at)
		if got, want := []string{own.take(), other.take(), stranger.take()}, []string{c.own, c.other, ""}; !slices.Equal(got, want) {
			t.Errorf("%s at %s\n got %q\nwant %q", c.operation, c.at, got, want)
		}
		if (err == nil) != (c.fault == "") || err != nil && (expr.AsFault(err, "").Name != expr.Rejected || !strings.Contains(err.Error(), c.fault)) {
			t.Errorf("%s at %s: got %v, want %q", c.operation, c.at, err, c.fault)
		}
	}
}

func TestATokenGoesWhereCredentialsDoAndStaysOutOfAnswers(t *testing.T) {
	other := newWitness(t)
	own := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/token" {
			fmt.Fprintf(w, `{"access_token": "for-%s-%s-%s"}`, r.PostFormValue("client_secret"), r.PostFormValue("scope"), r.PostFormValue("audience"))
			return
		}
		fmt.Fprint(w, r.Header.Get("Authorization") == "Bearer for-s3cret-read-api", " ", r.Header.Get("Authorization"), " ", r.Header.Get("X-Key"), " http://", r.Host, "/next")
	}))
	defer own.Close()
	env := map[string]string{"URL": own.URL, "OTHER": other.URL, "SECRET": "s3cret", "KEY": "0123456789ab"}
	const binding = `
    http: ${env.URL}
    headers: {X-Key: "${env.KEY}"}
    allow: ["${env.OTHER}"]
    oauth2: {tokenUrl: "${env.URL}/token", clientId: 1, clientSecret: "${env.SECRET}", scopes: [read], params: {audience: api}, clientAuth: body}`
	if got, err := callOp(t, binding, env, "1", ""); got != "true Bearer [redacted] [redacted] "+own.URL+"/next" {
		t.Errorf("got %v, %v", got, err)
	}
	_, err := callOp(t, binding, env, "1", other.URL+"/401")
	if got := other.take(); got != "POST /401 json 1" || expr.AsFault(err, "").Name != expr.Rejected {
		t.Errorf("got %s, %v", got, err)
	}
}
