package trace_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/store/memory"
	"github.com/segno/segno/trace"
)

const process = `
segno: 1
process: order
partners:
  stock: {mock: {reserve: [fault: unavailable, reply: h1], release: [{fault: locked, message: ask again}]}}
do:
  - {receive: place, createInstance: true, into: order}
  - scope: goods
    do:
      - invoke: stock.reserve
        with: ${order}
        retry: {attempts: 2, delay: 0s}
        compensationHandler: [invoke: stock.release]
  - {reply: place, with: {$xml: <ok/>}}
  - scope: late
    do:
      - flow: [wait: 1h, wait: {until: 2031-01-01}, {throw: unpaid, with: 3}]
    faultHandlers: [{catch: unpaid, do: [log: "two\nlines", rethrow]}]
`

func TestLinesOfARun(t *testing.T) {
	p, err := segno.Parse("order.yaml", []byte(process))
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	engine, err := segno.New(segno.Config{
		Processes: []*segno.Process{p}, Store: memory.New(), SequentialIDs: true, Logger: slog.New(slog.DiscardHandler),
		Now: func() time.Time { return time.Date(2030, 1, 1, 0, 0, 0, 123456789, time.UTC) },
		OnHistory: func(e segno.Entry) {
			if text, shown := trace.Line(e); shown {
				got.WriteString(text + "\n")
			}
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	if _, err := engine.Send(t.Context(), "order", "place", map[string]string{"sku": "A"}); err != nil {
		t.Fatal(err)
	}
	if _, err := engine.Settle(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := engine.Skip(t.Context(), "1"); err != nil {
		t.Fatal(err)
	}
	engine.Close()
	const want = `receive place ← {"sku":"A"}
scope goods
invoke stock.reserve → {"sku":"A"}
invoke stock.reserve ← fault unavailable
invoke stock.reserve will be tried again at 2030-01-01T00:00:00.123Z
invoke stock.reserve → {"sku":"A"}
invoke stock.reserve ← "h1"
scope goods completed
reply place → <ok/>
scope late
flow
wait 1h, until 2030-01-01T01:00:00.123Z
wait until 2031-01-01T00:00:00Z
throw unpaid (3)
wait 1h terminated
wait until 2031-01-01 terminated
flow terminated
catch unpaid (3)
log two\nlines
rethrow unpaid (3)
scope late failed with unpaid (3)
compensating invoke stock.reserve
invoke stock.release → null
invoke stock.release ← fault locked: ask again
invoke stock.release failed with locked: ask again
suspended: an undo failed at invoke stock.release (line 13) with locked: ask again
command skip
invoke stock.release skipped
faulted with unpaid (3)
`
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
}

func TestMarkerOfDroppedEntries(t *testing.T) {
	if text, shown := trace.Line(segno.Entry{Dropped: 7}); text != "… 7 of the entries dropped" || !shown {
		t.Errorf("got %q, %v", text, shown)
	}
}

func TestValue(t *testing.T) {
	element, err := xmltree.ParseText("<a>\n</a>")
	if err != nil {
		t.Fatal(err)
	}
	var exponential expr.Value = 1
	for range 100 {
		exponential = []any{exponential, exponential}
	}
	for want, value := range map[string]expr.Value{
		`{"a":[1,null],"b":1d}`:             map[string]any{"b": expr.Duration{Days: 1}, "a": []any{1, nil}},
		`<a>\n</a>`:                         element,
		`"\u001b[2J\u009b\u202e"`:           "\x1b[2J\u009b\u202e",
		`"` + strings.Repeat("é", 23) + "…": strings.Repeat("é", 1000),
		strings.Repeat("[", 24) + "…":       exponential,
	} {
		if got := trace.Value(value, 24); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
