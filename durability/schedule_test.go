package durability_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/segno/segno/server/api"
)

func TestKillingTheServerAccountsForEachTickOnce(t *testing.T) {
	t.Parallel()
	keys := make(chan string, 1000)
	partner := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { keys <- r.Header.Get("Idempotency-Key") }))
	defer partner.Close()
	n := newNode(t, "--store", storeFile(t), writeFolder(t, map[string]string{
		"tick.yaml":     "segno: 1\nprocess: tick\npartners: {log: }\ndo: [{invoke: log.note, timeout: 1h}]\noutput: ${input}",
		"bindings.yaml": "partners: {log: {http: '" + partner.URL + "'}}\nsources: [{schedule: '* * * * * *', to: tick}]",
	}))
	// Each kill comes as soon as a new tick shows, so the next start is often within that tick's second.
	seen := map[string]bool{}
	for range 3 {
		n.start()
		for before := len(seen); len(seen) == before; {
			seen[<-keys] = true
		}
		n.kill()
	}
	n.start()
	defer n.kill()
	var page api.Instances
	must(t, n.ask(t.Context(), "/v1/instances", "", nil, &page))
	want(t, "a start for each tick seen", len(page.Instances) >= len(seen), true)
	var last time.Time
	for i, listed := range page.Instances {
		var in api.Instance
		var tick struct {
			Time   time.Time
			Missed time.Duration
		}
		must(t, n.ask(t.Context(), "/v1/instances/"+listed.ID+"?wait=5m", "", nil, &in))
		must(t, json.Unmarshal(in.Output, &tick))
		if i > 0 {
			want(t, "the time since the tick before", tick.Time.Sub(last), (tick.Missed+1)*time.Second)
		}
		last = tick.Time
	}
}
