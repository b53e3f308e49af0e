package durability_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/segno/segno/server/api"
)

func TestAnHTTPCallOutlastsAKillAndLeavesNoSecret(t *testing.T) {
	const secret = "never-to-be-stored"
	t.Setenv("SEGNO_TEST_HTTP_SECRET", secret+"-client")
	requests := make(chan string, 9)
	var tokens, refunds atomic.Int32
	bank := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/token" {
			fmt.Fprintf(w, `{"access_token": "%s-%d"}`, secret, tokens.Add(1))
			return
		}
		requests <- fmt.Sprint(r.Method, " ", r.RequestURI, " ", string(body), " key ", r.Header.Get("Idempotency-Key"))
		switch refunds.Add(1) {
		case 1:
			<-r.Context().Done()
		case 2:
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprintf(w, `{"message": "%s %s"}`, r.Header.Get("Authorization"), r.Header.Get("X-Key"))
	}))
	defer bank.Close()
	store := storeFile(t)
	n := newNode(t, "--store", store, writeFolder(t, map[string]string{
		"refund.yaml": `segno: 1
process: refund
partners: {bank: }
do:
  - {invoke: bank.refund, at: "${input}", with: {id: ../1, amount: 5}, into: answer, retry: {attempts: 2, delay: 1ms}}
output: ${answer.message}`,
		"bindings.yaml": fmt.Sprintf(`partners:
  bank:
    http: %s
    encoding: form
    headers: {X-Key: "${env.SEGNO_TEST_HTTP_SECRET}"}
    oauth2: {tokenUrl: "%[1]s/token", clientId: shop, clientSecret: "${env.SEGNO_TEST_HTTP_SECRET}"}
    operations:
      refund: POST /charges/{id}/refunds`, bank.URL),
	}))
	defer n.kill()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	next := func() (request string) {
		select {
		case request = <-requests:
		case <-ctx.Done():
			t.Fatal("no request came")
		}
		return request
	}

	n.start()
	var in api.Instance
	must(t, n.ask(ctx, "/v1/processes/refund/instances", "start", bank.URL+"/eu", &in))
	first := next()
	n.kill()
	n.start()
	want(t, "the request", first[:strings.Index(first, " key ")], "POST /eu/charges/..%2F1/refunds amount=5")
	want(t, "the request after the kill", next(), first)
	want(t, "the retry", next(), first)
	must(t, n.ask(ctx, "/v1/processes/refund/instances?wait=5m", "start", bank.URL+"/eu", &in))
	want(t, "the ending", in.Status+" "+string(in.Output), `completed "Bearer [redacted] [redacted]"`)
	var history json.RawMessage
	must(t, n.ask(ctx, "/v1/instances/"+in.ID+"/history", "", nil, &history))
	n.kill()

	kept := map[string]string{"the history": string(history), "the log": n.log.String()}
	files, _ := filepath.Glob(store + "*")
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		kept["the store"] += string(data)
	}
	want(t, "the answer is in the store", strings.Contains(kept["the store"], "Bearer [redacted]"), true)
	for where, text := range kept {
		want(t, "a secret is in "+where, strings.Contains(text, secret), false)
	}
}
