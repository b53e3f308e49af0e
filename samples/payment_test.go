package samples_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/segno/segno/internal/programtest"
	"github.com/segno/segno/server/api"
)

const serviceKey = "key_for_the_test"

// delivery is what the server made of a webhook, before the service heard of that.
type delivery struct {
	status int
	// events are all that the server then had.
	events []api.Message
}

// startPayment runs the service and the server. Webhooks pass through a relay, which reports each.
func startPayment(t *testing.T) (server, service string, deliveries chan delivery) {
	env := []string{"SERVICE_KEY=" + serviceKey, "HOOK_SECRET=whsec_for_the_test"}
	relay := httptest.NewUnstartedServer(nil)
	t.Cleanup(relay.Close)
	hooks := "http://" + relay.Listener.Addr().String() + "/hooks/provider"
	service = listen(t, exec.Command(programtest.Build(t, "samples/payment/service"), "-port", "0", "-hooks", hooks), env...)
	server, _ = serve(t, "payment", "service.bindings.yaml", append(env, "SERVICE_URL="+service)...)

	target, err := url.Parse(server)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	deliveries = make(chan delivery, 100)
	proxy.ModifyResponse = func(response *http.Response) error {
		var page api.Messages
		err := ask(server+"/v1/messages", "", "", &page)
		deliveries <- delivery{response.StatusCode, slices.DeleteFunc(page.Messages, func(m api.Message) bool { return m.Operation != "event" })}
		return err
	}
	relay.Config.Handler = proxy
	relay.Start()
	return server, service, deliveries
}

func TestPaymentAgainstItsService(t *testing.T) {
	t.Parallel()
	const shipped = `{"order":7,"outcome":"shipped","tracking":"T-7"}`
	const declined, refunded = `{"order":7,"outcome":"declined"}`, `{"order":7,"outcome":"refunded"}`
	for _, c := range []struct {
		name, card, country string
		webhooks            int
		// early says that the webhook must find no instance with its key yet.
		early bool
		// ledger has the cents, the status and the refund of each charge.
		reply, ledger string
	}{
		{"all goes well", "plain", "NO", 1, false, shipped, "[{5997 succeeded false}]"},
		{"the webhook comes first", "early", "NO", 1, true, shipped, "[{5997 succeeded false}]"},
		{"the webhook comes twice", "twice", "NO", 2, false, shipped, "[{5997 succeeded false}]"},
		{"the answer is lost", "lost", "NO", 1, false, shipped, "[{5997 succeeded false}]"},
		{"shipping fails", "twice", "AQ", 2, false, refunded, "[{5997 succeeded true}]"},
		{"the charge fails", "failing", "NO", 1, false, declined, "[{5997 failed false}]"},
		{"the card is declined", "declined", "NO", 0, false, declined, "[]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			server, service, deliveries := startPayment(t)
			order := fmt.Sprintf(`{"id": 7, "cents": 5997, "card": %q, "country": %q}`, c.card, c.country)
			for _, time := range []string{"first", "second"} {
				var reply json.RawMessage
				must(t, ask(server+"/v1/processes/payment/operations/place?wait=1m", "", order, &reply))
				if got := strings.TrimSpace(string(reply)); got != c.reply {
					t.Errorf("the %s reply is %s, want %s", time, got, c.reply)
				}
			}

			await(t, "the webhooks", func() bool { return len(deliveries) == c.webhooks })
			for range c.webhooks {
				switch d := <-deliveries; {
				case d.status != http.StatusAccepted || len(d.events) != 1:
					t.Errorf("a webhook got %d and left %d events, want 202 and 1", d.status, len(d.events))
				case c.early && d.events[0].Fate != "held":
					t.Errorf("the early webhook was %s, want held", d.events[0].Fate)
				}
			}

			var charges []struct {
				Cents    int
				Status   string
				Refunded bool
			}
			must(t, ask(service+"/charges", serviceKey, "", &charges))
			if got := fmt.Sprint(charges); got != c.ledger {
				t.Errorf("the charges are %s, want %s", got, c.ledger)
			}
		})
	}
}
