package durability_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/segno/segno/server/api"
)

func TestKillingTheServerHandsEachMessageOverOnceAndInOrder(t *testing.T) {
	t.Parallel()
	const items, kills = 300, 6
	// The receiver reports each item that it takes, so that the kills fall while the sender is at work.
	progress := make(chan struct{}, 10*items)
	partner := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { progress <- struct{}{} }))
	defer partner.Close()
	n := newNode(t, "--store", storeFile(t), writeFolder(t, map[string]string{
		"sender.yaml": `
segno: 1
process: sender
partners: {other: {process: receiver}}
do: [{forEach: i, from: 1, to: "${input}", do: [{invoke: other.item, with: "${i}"}]}, {invoke: other.close, into: all}]
output: ${all}`,
		"receiver.yaml": `
segno: 1
process: receiver
partners: {log: }
correlationSets: {one: {item: "1", close: "1"}}
variables: {all: ["${input}"], open: true}
do:
  - {receive: item, createInstance: true, correlate: one}
  - while: open
    do:
      - pick:
          - {onMessage: item, into: item, correlate: one, do: [assign: {all: "${concat(all, [item])}"}, invoke: log.note]}
          - {onMessage: close, correlate: one, do: [assign: {open: false}, {reply: close, with: "${all}"}]}`,
		"bindings.yaml": "partners: {log: {http: '" + partner.URL + "'}}",
	}))
	n.start()
	var sender api.Instance
	must(t, n.ask(t.Context(), "/v1/processes/sender/instances", "once", items, &sender))
	for range kills {
		for range items / kills / 3 {
			<-progress
		}
		n.kill()
		n.start()
	}
	defer n.kill()
	must(t, n.ask(t.Context(), "/v1/instances/"+sender.ID+"?wait=5m", "", nil, &sender))
	var taken, sent []int
	must(t, json.Unmarshal(sender.Output, &taken))
	for i := range items {
		sent = append(sent, i+1)
	}
	want(t, "the items taken", fmt.Sprint(taken), fmt.Sprint(sent))
}
