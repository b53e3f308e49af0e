package segno_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/partner"
)

var subscribers = files{
	"big":   "operations: {pay: {when: message.amount > 100}}\ndo: [{receive: pay, createInstance: true}]",
	"euro":  "operations: {pay: {when: message.euro}}\ndo: [{receive: pay, createInstance: true, into: m}, {reply: pay, with: '${m.amount}'}]",
	"later": "correlationSets: {byAmount: {pay: message.amount, open: message}}\ndo: [{receive: open, createInstance: true, correlate: {byAmount: initiate}}, {receive: pay, correlate: byAmount}]",
	"p":     "partners: {bus: {publish: true}}\ndo: [{send: bus.pay, with: '${input}'}]",
}

func transfer(amount int, euro bool) map[string]any {
	return map[string]any{"amount": amount, "euro": euro}
}

func (r *rig) publish(message any, want string, options ...segno.Option) segno.Publication {
	r.t.Helper()
	publication, err := r.Publish(r.t.Context(), "pay", message, options...)
	r.must(err)
	var fates []string
	for _, c := range publication.Copies {
		fates = append(fates, fmt.Sprint(c.Process, " ", c.Fate))
	}
	if publication.Dead != "" {
		fates = append(fates, "dead")
	}
	wantSame(r.t, "the outcome", strings.Join(fates, ", "), want)
	return publication
}

func TestAPublicationGoesToEachSubscriber(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{}, subscribers.load(t, "big", "euro", "later")...)
		first := r.publish(transfer(7, true), "big ignored, euro consumed, later held", segno.IdempotencyKey("k"))
		reply, err := r.Reply(t.Context(), first.Copies[1].Message)
		r.must(err)
		wantSame(t, "the reply", reply.String(), "7")
		r.restart()
		repeat := r.publish(transfer(700, true), "big ignored, euro consumed, later held", segno.IdempotencyKey("k"))
		wantEqual(t, "the copies", repeat.Copies, first.Copies)
		r.wantStatuses(segno.Completed)
		refused := r.publish(map[string]any{"amount": 700}, "big consumed, euro refused, later held")
		wantSame(t, "the reason", refused.Copies[1].Reason.Name, "invalidMessage")
	})
}

func TestAFullMailboxStopsTheWholePublication(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{Limits: segno.Limits{HeldMessages: 1}}, subscribers.load(t, "big", "later")...)
		r.publish(transfer(7, false), "big ignored, later held")
		wantError(t, errorOf(r.Publish(t.Context(), "pay", transfer(700, false))), segno.ErrTooManyHeld)
		r.wantFates(segno.Ignored, segno.Held)
		r.wantStatuses()
	})
}

func TestAPublicationThatNobodyTakesIsDead(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{}, subscribers.load(t, "p")...)
		dead := r.publish(transfer(7, true), "dead", segno.IdempotencyKey("k")).Dead
		wantSame(t, "the repeat's message", r.publish(transfer(7, true), "dead", segno.IdempotencyKey("k")).Dead, dead)
		r.reload(subscribers.load(t, "big")...)
		wantFault(t, errorOf(r.Resend(t.Context(), dead)), "noInstance")
		r.wantFates(segno.Dead)
		r.reload(subscribers.load(t, "big", "euro")...)
		r.must(errorOf(r.Resend(t.Context(), dead)))
		r.wantFates(segno.Consumed, segno.Ignored, segno.Consumed)
		wantError(t, errorOf(r.Resend(t.Context(), dead)), segno.ErrNotAllowed)
		r.publish(transfer(7, false), "big ignored, euro ignored, dead")
	})
}

func TestProcessesAndSourcesPublish(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{}, subscribers.load(t, "p", "big", "euro")...)
		r.start(transfer(700, true))
		r.wantStatuses(segno.Completed, segno.Completed, segno.Completed)
		sink := r.Sink("queue", "", "pay")
		for _, mark := range []string{"first", "repeat"} {
			receipt, err := sink.Deliver(t.Context(), partner.Delivery{Body: transfer(700, false), Key: "k", Mark: mark})
			r.must(err)
			wantSame(t, "the instance", receipt.Instance, "4")
		}
		mark, err := sink.Mark(t.Context())
		r.must(err)
		wantSame(t, "the mark", mark, "first")
	})
}
