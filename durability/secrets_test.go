//go:build unix

package durability_test

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/segno/segno/partner/nats/natstest"
	"github.com/segno/segno/server/api"
)

const (
	// Every secret has this in it, whichever way it is escaped, and nothing else does.
	secretMark = "s3cr3t"
	// planted is no secret, and goes wherever a secret might.
	planted = "planted-in-plain-sight"
)

// secretFor returns a distinct secret, with characters that URLs and JSON escape.
func secretFor(place string) string { return place + "+" + secretMark + "&" + place }

const secretiveBindings = `
partners:
  web:
    http: ECHO/${env.WEB_PATH}?key=${env.WEB_QUERY}
    headers: {X-Key: "${env.WEB_HEADER}"}
  basic: {http: "${env.BASIC_URL}"}
  oauth:
    http: ECHO
    oauth2: {tokenUrl: ECHO/token, clientId: segno, clientSecret: "${env.CLIENT_SECRET}"}
  noToken:
    http: ECHO
    oauth2: {tokenUrl: ECHO/refuse, clientId: segno, clientSecret: "${env.REFUSED_SECRET}", clientAuth: body}
  script:
    exec: [sh, echo.sh, "--key=${env.ARGUMENT}"]
    env: {KEY: "${env.VARIABLE}"}
  snoop: {exec: [sh, -c, "env | grep -e s3cr -e ^PATH= >&2; exit 1"]}
  noScript: {exec: ["./${env.PROGRAM}"]}
  noFolder: {file: "echo.sh/${env.FOLDER}"}
  queue: {nats: QUEUE, token: "${env.NATS_TOKEN}"}
  wrongToken: {nats: QUEUE, token: "${env.WRONG_TOKEN}"}
  parrot: {nats: "${env.PARROT_URL}"}
sources:
  - {webhook: /hook, verify: {stripe: "${env.HOOK_SECRET}"}, to: inbox.note}
  - {nats: "${env.QUEUE_URL}", subject: notes, to: inbox.note}
  - {nats: "${env.PARROT_URL}", subject: never, to: inbox.note}
`

const echoScript = `echo "got $1 $KEY $(cat)" | tee /dev/stderr; [ "$SEGNO_OPERATION" = succeed ]`

// secretiveCalls has each call's fault, and whether its partner repeats a secret.
var secretiveCalls = []struct {
	call, fault string
	echoes      bool
}{
	{"web.succeed", "", true}, {"web.refuse", "rejected", true}, {"web.fail", "unavailable", true},
	{"web.garble", "invalidMessage", true}, {"web.redirect", "rejected", true}, {"web.hangUp", "unavailable", false},
	{"basic.succeed", "", true}, {"basic.refuse", "rejected", true}, {"basic.hangUp", "unavailable", false},
	{"oauth.succeed", "", true}, {"oauth.refuse", "rejected", true}, {"noToken.succeed", "rejected", false},
	{"script.succeed", "", true}, {"script.fail", "rejected", true}, {"noScript.run", "unavailable", false},
	{"noFolder.write", "unavailable", false}, {"snoop.printEnvironment", "rejected", false},
	{"queue.succeed", "", false}, {"queue.noStream", "unavailable", false}, {"wrongToken.succeed", "unavailable", false},
	{"parrot.succeed", "unavailable", false},
}

// callerYAML keeps and logs whatever comes back.
const callerYAML = `segno: 1
process: %s
partners: {%s: }
variables: {caught: }
faultHandlers: [catchAll: [assign: {caught: "${fault}"}, log: "${fault}", rethrow]]
do:
  - {invoke: %s, with: "${input}", into: answer, retry: {attempts: 2, delay: 1ms}}
  - log: ${answer}
`

// echo answers with all that it was sent, in the way that the path's last segment asks for.
func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_, password, _ := r.BasicAuth()
	var got any = []any{r.RequestURI, r.URL.Path, r.URL.Query(), r.Header, password, string(body)}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Got", r.RequestURI+" "+r.Header.Get("X-Key")+" "+r.Header.Get("Authorization"))
	switch r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:] {
	case "token":
		got = map[string]string{"token_type": "Bearer", "access_token": "token-" + secretMark + "-token"}
	case "refuse":
		w.WriteHeader(http.StatusUnauthorized)
	case "fail":
		w.WriteHeader(http.StatusInternalServerError)
	case "garble":
		fmt.Fprint(w, "{", r.Header.Get("X-Key"))
	case "redirect":
		w.Header().Set("Location", r.RequestURI)
		w.WriteHeader(http.StatusFound)
	case "hangUp":
		panic(http.ErrAbortHandler)
	}
	_ = json.NewEncoder(w).Encode(got)
}

// startParrot returns the address of a NATS server that refuses each client by quoting its credentials.
func startParrot(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			fmt.Fprint(connection, `INFO {"auth_required":true,"headers":true,"max_payload":1024}`+"\r\n")
			lines := bufio.NewReader(connection)
			connect, _ := lines.ReadString('\n')
			fmt.Fprintf(connection, "-ERR '%s'\r\n", strings.TrimSpace(connect))
			_, _ = io.Copy(io.Discard, lines)
			connection.Close()
		}
	}()
	return listener.Addr().String()
}

func TestNoSecretIsStoredShownOrLogged(t *testing.T) {
	web := httptest.NewServer(http.HandlerFunc(echo))
	defer web.Close()
	token := "nats-" + secretMark + "-nats"
	queue := natstest.StartWith(t, natsserver.Options{Authorization: token}, nats.Token(token))
	queue.AddStream("ALL", "succeed", "notes")
	for _, name := range strings.Fields("WEB_PATH WEB_QUERY WEB_HEADER CLIENT_SECRET REFUSED_SECRET ARGUMENT VARIABLE PROGRAM FOLDER WRONG_TOKEN HOOK_SECRET") {
		t.Setenv(name, secretFor(name))
	}
	t.Setenv("BASIC_URL", strings.Replace(web.URL, "//", "//segno:"+secretFor("BASIC")+"@", 1))
	t.Setenv("NATS_TOKEN", token)
	t.Setenv("QUEUE_URL", strings.Replace(queue.URL, "//", "//"+token+"@", 1))
	t.Setenv("PARROT_URL", "nats://segno:"+secretFor("PARROT")+"@"+startParrot(t))

	files := map[string]string{
		"bindings.yaml": strings.NewReplacer("ECHO", web.URL, "QUEUE,", `"`+queue.URL+`",`).Replace(secretiveBindings),
		"echo.sh":       echoScript,
		"inbox.yaml":    "segno: 1\nprocess: inbox\ndo: [{receive: note, createInstance: true, into: note}]",
		// Metrics have names, and no values.
		"named.yaml": "segno: 1\nprocess: " + planted + "\ndo: [empty]",
	}
	for i, c := range secretiveCalls {
		partner, _, _ := strings.Cut(c.call, ".")
		files[c.call+".yaml"] = fmt.Sprintf(callerYAML, fmt.Sprint("caller", i), partner, c.call)
	}
	store := storeFile(t)
	n := newNode(t, "--store", store, "--log-level", "debug", writeFolder(t, files))
	n.start()

	queue.Publish("notes", `"`+planted+`"`, "{")
	want(t, "a signed webhook", postSigned(t, n, secretFor("HOOK_SECRET")), http.StatusAccepted)
	want(t, "a webhook with another secret", postSigned(t, n, "another"), http.StatusUnauthorized)
	must(t, n.ask(t.Context(), "/v1/processes/"+planted+"/instances?wait=1m", "", 1, new(any)))
	must(t, inParallel(len(secretiveCalls), 8, func(i int) error {
		var ended api.Instance
		if err := n.ask(t.Context(), fmt.Sprintf("/v1/processes/caller%d/instances?wait=1m", i), "", planted, &ended); err != nil {
			return err
		}
		c, fault, kept := secretiveCalls[i], "", fmt.Sprintf("%s", ended.Variables)
		if ended.Fault != nil {
			fault = *ended.Fault
		}
		if ended.Ended.IsZero() || fault != c.fault || c.echoes && !strings.Contains(kept, "[redacted]") {
			t.Errorf("%s is %s with the fault %q and %s, want %+v", c.call, ended.Status, fault, kept, c)
		}
		return nil
	}))
	for deadline := time.Now().Add(time.Minute); !strings.Contains(fetch(t, n, "/v1/messages"), `"dead"`); time.Sleep(10 * time.Millisecond) {
		want(t, "the queue has stalled", time.Now().After(deadline), false)
	}

	// Basic authorization hides the mark.
	forms := []string{secretMark, base64.RawStdEncoding.EncodeToString([]byte("segno:" + secretFor("BASIC")))}
	for place, text := range everythingShown(t, n, store) {
		if !strings.Contains(text, planted) {
			t.Errorf("what was planted is not found in %s, so a secret would not be either", place)
		}
		for _, form := range forms {
			if strings.Contains(text, form) {
				t.Errorf("a secret is in %s: %q", place, around(text, form))
			}
		}
	}
}

// around returns each place where a text has a word, with a little on either side.
func around(text, word string) (places []string) {
	parts := strings.Split(text, word)
	for i := 1; i < len(parts) && i <= 5; i++ {
		places = append(places, parts[i-1][max(0, len(parts[i-1])-120):]+word+parts[i][:min(20, len(parts[i]))])
	}
	return places
}

// everythingShown ends the node, and returns all that it showed and left behind, by place.
func everythingShown(t *testing.T, n *node, store string) map[string]string {
	shown := map[string]string{}
	for _, path := range []string{"/v1/instances?limit=1000", "/v1/messages?limit=1000", "/v1/processes", "/metrics"} {
		shown[path] = fetch(t, n, path)
	}
	var page api.Instances
	must(t, json.Unmarshal([]byte(shown["/v1/instances?limit=1000"]), &page))
	for _, instance := range page.Instances {
		if instance.Process != planted {
			shown["the instances"] += fetch(t, n, "/v1/instances/"+instance.ID)
			shown["the histories"] += fetch(t, n, "/v1/instances/"+instance.ID+"/history?limit=1000")
		}
	}
	n.kill()
	shown["the log"] = n.log.String()
	files, err := filepath.Glob(store + "*")
	must(t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		shown["the store's files"] += string(data)
	}
	// The name of a process must not stand in for a value.
	want(t, "the store has a value as it is", strings.Contains(shown["the store's files"], "got --key=[redacted] [redacted]"), true)
	return shown
}

func fetch(t *testing.T, n *node, path string) string {
	url, err := n.address(t.Context())
	must(t, err)
	status, data, err := exchange(t.Context(), url+path, "", nil)
	must(t, err)
	want(t, path, status, http.StatusOK)
	return string(data)
}

func postSigned(t *testing.T, n *node, secret string) (status int) {
	url, err := n.address(t.Context())
	must(t, err)
	body, now, mac := `{"id":"`+planted+`"}`, time.Now().Unix(), hmac.New(sha256.New, []byte(secret))
	fmt.Fprint(mac, now, ".", body)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/hook", strings.NewReader(body))
	must(t, err)
	request.Header.Set("Stripe-Signature", fmt.Sprintf("t=%d,v1=%x", now, mac.Sum(nil)))
	response, err := client.Do(request)
	must(t, err)
	defer response.Body.Close()
	return response.StatusCode
}
