package segno_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/segno/segno"
	"github.com/segno/segno/interp"
)

// repairable calls a, and then b with the fault that b is to raise.
const repairable = `
partners: {s: }
onFault: suspend
variables: {order: {fault: '${input}'}}
output: ${answer}
do: [invoke: s.a, {invoke: s.b, with: '${order.fault}', into: answer}]`

func faultAsked(call segno.Call) string {
	name, _ := call.Message.(string)
	return name
}

func TestARepairTakesVariablesOrAResult(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		s, ctx := faulting(faultAsked), t.Context()
		r := open(segno.Config{Partners: s.partners()}, parse(t, repairable))
		id := r.start("declined")
		r.wantStatus(id, segno.Suspended)
		wantFault(t, r.Retry(ctx, id, segno.WithVariables(map[string]any{"order.fault": "", "ordre": 1})), "invalidMessage")
		wantError(t, r.Retry(ctx, id, segno.WithResult(1)), segno.ErrNotAllowed)
		wantError(t, r.Skip(ctx, id, segno.WithVariables(map[string]any{"order": 1})), segno.ErrNotAllowed)
		wantSame(t, "the order", r.instance(id).Variables["order"].String(), `{"fault":"declined"}`)
		r.must(r.Retry(ctx, id, segno.WithVariables(map[string]any{"order.fault": ""})))
		r.wantOutput(id, "null")
		s.wantOperations(t, "a", "b", "b")

		id = r.start("declined")
		r.wantStatus(id, segno.Suspended)
		r.must(r.Skip(ctx, id, segno.WithResult([]int{7})))
		r.wantOutput(id, "[7]")
	})
}

func TestACommandByFilter(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		var mended atomic.Bool
		s, ctx := faulting(func(call segno.Call) string {
			if mended.Load() {
				return ""
			}
			return faultAsked(call)
		}), t.Context()
		r := open(segno.Config{Partners: s.partners()}, parse(t, repairable))
		for i := range 150 {
			r.start([]string{"unavailable", "declined", ""}[i%3])
		}
		command := func(filter segno.Filter, command interp.Command, want string) segno.Report {
			t.Helper()
			synctest.Wait()
			report, err := r.CommandAll(ctx, filter, command)
			r.must(err)
			wantSame(t, "done, refused and more", fmt.Sprint(len(report.Done), len(report.Refused), report.Next != ""), want)
			return report
		}
		wantError(t, errorOf(r.CommandAll(ctx, segno.Filter{Limit: 5}, interp.Terminate)), segno.ErrNotAllowed)
		// Each is suspended again, and is not tried twice.
		command(segno.Filter{Process: "p"}, interp.Retry, "100 0 false")
		refused := command(segno.Filter{Fault: "declined"}, interp.Resume, "0 50 false")
		wantError(t, refused.Refused[0].Reason, segno.ErrNotAllowed)
		mended.Store(true)
		page := command(segno.Filter{Fault: "unavailable", Limit: 30}, interp.Retry, "30 0 true")
		command(segno.Filter{Fault: "unavailable", Limit: 30, After: page.Next}, interp.Retry, "20 0 false")
		command(segno.Filter{Process: "p"}, interp.Terminate, "50 0 false")
		wantSame(t, "the number of calls", len(s.calls), 2*150+100+50)
	})
}
