package durability_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/segno/segno/server/api"
)

func TestKillingTheServerTakesEachWebhookOnce(t *testing.T) {
	t.Parallel()
	const events, kills, secret = 300, 5, "whsec_never-to-be-stored"
	file := storeFile(t)
	n := newNode(t, "--store", file, writeFolder(t, map[string]string{
		"paid.yaml":     "segno: 1\nprocess: paid\ndo: [{receive: pay, createInstance: true}]",
		"bindings.yaml": "sources: [{webhook: /pay, verify: {stripe: " + secret + "}, to: paid.pay}]",
	}))
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	var cutOff atomic.Int64
	// As Stripe does, it signs each attempt anew, and stops at the first that is acknowledged.
	deliver := func(event int) error {
		for body := fmt.Sprintf(`{"id":"evt_%d"}`, event); ; cutOff.Add(1) {
			url, err := n.address(ctx)
			if err != nil {
				return err
			}
			request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/pay", strings.NewReader(body))
			if err != nil {
				return err
			}
			now, mac := time.Now().Unix(), hmac.New(sha256.New, []byte(secret))
			fmt.Fprint(mac, now, ".", body)
			request.Header.Set("Stripe-Signature", fmt.Sprintf("t=%d,v1=%x", now, mac.Sum(nil)))
			if response, err := client.Do(request); err == nil {
				if response.Body.Close(); response.StatusCode != http.StatusAccepted {
					return fmt.Errorf("%s: %s", body, response.Status)
				}
				return nil
			}
		}
	}
	acknowledged, sent := make(chan struct{}), make(chan error, 1)
	go func() {
		defer close(acknowledged)
		sent <- inParallel(events, 16, func(event int) error {
			defer func() { acknowledged <- struct{}{} }()
			return deliver(event)
		})
	}()
	n.start()
	count := 0
	for range acknowledged {
		if count++; count%(events/kills) == events/kills/2 {
			n.kill()
			n.start()
		}
	}
	must(t, <-sent)

	for _, stage := range []string{"sent", "sent again"} {
		var page api.Instances
		must(t, n.ask(ctx, "/v1/instances?limit=1000", "", nil, &page))
		want(t, "instances once all are "+stage, len(page.Instances), events)
		must(t, inParallel(events, 16, deliver))
	}
	n.kill()
	t.Logf("%d kills cut off %d requests", kills, cutOff.Load())
	files, err := filepath.Glob(file + "*")
	must(t, err)
	for _, name := range files {
		data, err := os.ReadFile(name)
		must(t, err)
		want(t, "the secret is in the log or "+name, strings.Contains(n.log.String()+string(data), secret), false)
	}
}
