package segno_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
)

func TestNewSaysWhatIsWrongWithItsConfig(t *testing.T) {
	process := parse(t, "partners: {stock: }\ndo: [invoke: stock.reserve, invoke: stock.release]")
	nothing := segno.Func(func(context.Context, any) (any, error) { return nil, nil })
	one := []*segno.Process{process}
	for want, config := range map[string]segno.Config{
		"Store is required":              {Processes: one},
		"stock is not bound":             {Processes: one, Store: memory.New()},
		"stock.release cannot be called": {Processes: one, Store: memory.New(), Partners: segno.Partners{"stock.reserve": nothing}},
		`"stock.resreve", which no`:      {Processes: one, Store: memory.New(), Partners: segno.Partners{"stock": nothing, "stock.resreve": nothing, "unused.forNow": nothing}},
		"are both the process p":         {Processes: append(one, parse(t, "do: [empty: ]")), Store: memory.New(), Partners: segno.Partners{"stock": nothing}},
	} {
		if _, err := segno.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}

func TestAMisspeltOperationInABindingIsRefused(t *testing.T) {
	for binding, refused := range map[string]bool{
		`{http: "http://localhost:1", operations: {refnud: DELETE /x}}`:                  true,
		`{mock: {refnud: {reply: 1}}}`:                                                   true,
		`{http: "http://localhost:1", operations: {refunds: GET /x, refund: DELETE /x}}`: false,
		`{http: "http://localhost:1", operations: {charge: POST /x}}`:                    false,
	} {
		engine, err := segno.New(segno.Config{Processes: []*segno.Process{parse(t, "partners: {bank: "+binding+"}\ndo: [invoke: bank.refund]")}, Store: memory.New()})
		if err == nil {
			engine.Close()
		}
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), `did you mean "refund"`) {
			t.Errorf("%s: the error is %v", binding, err)
		}
	}
}

func TestOneEngineAtATimeOnAStore(t *testing.T) {
	r := newRig(t, "do: [empty]", segno.Config{})
	_, err := segno.New(r.config)
	wantError(t, err, store.ErrInUse)
	r.must(r.Close())
	_, err = r.Start(t.Context(), "p", nil)
	wantError(t, err, segno.ErrClosed)
	r.restart()
	r.wantOutput(r.start(nil), "null")
}

func TestLoadFromAFileSystem(t *testing.T) {
	files := fstest.MapFS{
		"flows/p.yaml":     {Data: []byte("segno: 1\nprocess: p\noperations: {go: {schema: ../go.json}}\ndo: [{receive: go, createInstance: true}]")},
		"go.json":          {Data: []byte(`{"required": ["id"]}`)},
		"flows/wrong.yaml": {Data: []byte("segno: 1\nprocess: p\ndo: [wiat: 1s, rethrow]")},
	}
	process, err := segno.LoadFS(files, "flows/p.yaml")
	if err != nil || process.Operations["go"].Schema.Validate(map[string]any{}) == nil {
		t.Fatalf("the schema was not loaded: %v", err)
	}
	_, err = segno.LoadFS(files, "flows/wrong.yaml")
	if errs, _ := errors.AsType[segno.CheckErrors](err); len(errs) != 2 || errs[0].Pos.Line != 3 {
		t.Fatalf("the error is %v, want two on line 3", err)
	}
}

func TestGoValuesKeepTheirDigits(t *testing.T) {
	type line struct {
		ID    uint64      `json:"id"`
		Price json.Number `json:"price"`
	}
	var seen line
	r := newRig(t, `
partners: {s: }
output: {id: "${priced.id}", price: "${priced.price * 3}"}
do: [{invoke: s.price, with: "${input}", into: priced}]`, segno.Config{Partners: segno.Partners{
		"s.price": segno.Func(func(_ context.Context, l line) (line, error) { seen = l; return l, nil }),
	}})
	sent := line{18446744073709551615, "19.990"}
	in, err := r.Wait(t.Context(), r.start(sent))
	r.must(err)
	var got line
	r.must(in.Output.Decode(&got))
	if want := (line{sent.ID, "59.97"}); seen != sent || got != want {
		t.Fatalf("the partner saw %v and the output is %v, want %v and %v", seen, got, sent, want)
	}
}

func TestTheCallersDataIsNotShared(t *testing.T) {
	virtually(t, "input", func(t *testing.T) {
		r := newRig(t, "output: ${input}\ndo: [wait: 1s]", segno.Config{})
		input := map[string]any{"lines": []any{1}}
		id := r.start(input)
		input["lines"].([]any)[0] = 2
		r.wantOutput(id, `{"lines":[1]}`)
	})
}

func TestFaultsCrossInBothDirections(t *testing.T) {
	r := newRig(t, `
partners: {s: }
do:
  - {receive: order, createInstance: true, into: order}
  - invoke: s.charge
    with: ${order}
    faultHandlers:
      - catch: declined
        do: [{reply: order, fault: unpaid, with: "${fault.message}: ${fault.data.code}"}, exit]`,
		segno.Config{Partners: segno.Partners{"s": segno.Func(func(_ context.Context, amount int) (any, error) {
			if amount == 0 {
				return nil, errors.New("the line is down")
			}
			return nil, fmt.Errorf("charging: %w", &segno.Fault{Name: "declined", Message: "no funds", Data: struct {
				Code int `json:"code"`
			}{51}})
		})}})
	_, err := r.Request(t.Context(), "p", "order", 5)
	if data := wantFault(t, err, "unpaid"); data != "no funds: 51" {
		t.Errorf("the data is %v", data)
	}
	_, err = r.Wait(t.Context(), "1")
	wantFault(t, err, "exited")
	_, err = r.Request(t.Context(), "p", "order", 0)
	wantFault(t, err, "unavailable")
	_, err = r.Request(t.Context(), "p", "order", "not a number")
	wantFault(t, err, "invalidMessage")
}

func TestWrongNamesAreNotFound(t *testing.T) {
	r := newRig(t, "do: [{receive: go, createInstance: true}]", segno.Config{})
	ctx := t.Context()
	_, process := r.Send(ctx, "q", "go", nil)
	_, operation := r.Send(ctx, "p", "og", nil)
	_, instance := r.Instance(ctx, "7")
	_, wait := r.Wait(ctx, "seven")
	_, history := r.History(ctx, "7")
	_, message := r.Message(ctx, "7")
	_, resend := r.Resend(ctx, "7")
	for _, err := range []error{process, operation, instance, wait, history, message, resend, r.Cancel(ctx, "7")} {
		wantError(t, err, segno.ErrNotFound)
	}
	if _, err := r.Start(ctx, "p", nil); err == nil || !strings.Contains(err.Error(), "send it go") {
		t.Errorf("Start gave %v", err)
	}
	if _, err := r.Request(ctx, "p", "go", nil); err == nil || !strings.Contains(err.Error(), "use Send") {
		t.Errorf("Request gave %v", err)
	}
	r.wantFates()
}

func TestACancelledContextDoesNothing(t *testing.T) {
	r := newRig(t, "do: [empty]", segno.Config{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := r.Start(ctx, "p", nil)
	wantError(t, err, context.Canceled)
	if list, _ := r.List(t.Context(), segno.Filter{}); len(list) != 0 {
		t.Fatalf("it started %v", list)
	}
}

func TestManyCallersAtOnce(t *testing.T) {
	r := newRig(t, `
partners: {s: }
correlationSets: {id: {open: message, close: message}}
do:
  - {receive: open, createInstance: true, correlate: id}
  - {invoke: s.double, with: "${input}", into: doubled}
  - {receive: close, correlate: id}
  - {reply: close, with: "${doubled}"}`,
		segno.Config{Partners: segno.Partners{"s": segno.Func(func(_ context.Context, n int) (int, error) { return 2 * n, nil })}})
	var callers sync.WaitGroup
	for n := range 300 {
		callers.Go(func() {
			receipt, err := r.Send(t.Context(), "p", "open", n)
			answer, err2 := r.Request(t.Context(), "p", "close", n)
			_, err3 := r.Wait(t.Context(), receipt.Instance)
			if err := errors.Join(err, err2, err3); err != nil || answer.String() != fmt.Sprint(2*n) {
				t.Errorf("%d gave %s, %v", n, answer, err)
			}
		})
	}
	callers.Wait()
}

func TestLookingAtInstances(t *testing.T) {
	virtually(t, "what one waits for, and a list in pages", func(t *testing.T) {
		s := &spy{answer: func(ctx context.Context, _ segno.Call, _ int) (any, error) { return hang(ctx) }}
		r := newRig(t, `
partners: {s: }
variables: {total: 5, unset: }
correlationSets: {id: {open: message, pay: message}}
do:
  - {receive: open, createInstance: true, correlate: id}
  - flow: [{receive: pay, correlate: id}, wait: 1h, invoke: s.ship]`, segno.Config{Partners: s.partners()})
		for n := range 3 {
			r.send("open", n)
		}
		in := r.wantStatus("2", segno.Waiting)
		got := fmt.Sprint(in.WaitingFor, in.Variables)
		if want := "[the message pay with the key id=1 the time 2000-01-01T01:00:00Z the answer of s.ship] map[input:1 total:5]"; got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
		r.must(r.Terminate(t.Context(), "2"))
		page, err := r.List(t.Context(), segno.Filter{Status: segno.Waiting, After: "1", Limit: 1})
		if err != nil || len(page) != 1 || page[0].ID != "3" {
			t.Errorf("the page is %v, %v", page, err)
		}
	})
}

func TestHistoryKeepsItsHeadAndTail(t *testing.T) {
	virtually(t, "with a marker between", func(t *testing.T) {
		var observed []segno.Entry
		r := newRig(t, `do: [{forEach: i, from: 1, to: 50, do: [log: "${i}", wait: 1s]}]`, segno.Config{
			Limits:    segno.Limits{HistoryHead: 7, HistoryTail: 9},
			OnHistory: func(e segno.Entry) { observed = append(observed, e) },
		})
		id := r.start(nil)
		r.wantOutput(id, "null")
		history, err := r.History(t.Context(), id)
		r.must(err)
		want := append(observed[:7:7], segno.Entry{Instance: id, Process: "p", Number: 7, Time: observed[len(observed)-9].Time, Dropped: len(observed) - 16})
		wantEqual(t, "the entries", history, append(want, observed[len(observed)-9:]...))
		if last := history[len(history)-1]; last.Kind != interp.EntryEnded || last.Time.Sub(history[0].Time) != 50*time.Second {
			t.Errorf("the last entry is %+v", last)
		}
	})
}

func TestIDsDifferBetweenStores(t *testing.T) {
	seen := map[string]bool{}
	for range 20 {
		engine, err := segno.New(segno.Config{Processes: []*segno.Process{parse(t, "do: [empty]")}, Store: memory.New()})
		if err != nil {
			t.Fatal(err)
		}
		id, err := engine.Start(t.Context(), "p", nil)
		engine.Close()
		if err != nil || seen[id] {
			t.Fatalf("the id %s came twice, or %v", id, err)
		}
		seen[id] = true
	}
}
