package solo

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
)

// Message is one to send to the process, which must have its operation.
type Message struct {
	Operation string
	Body      segno.Value
}

// accepted is a message that the engine has, by its id there and its index here.
type accepted struct {
	id    string
	index int
}

// Starts returns the operations that start a process, sorted.
func Starts(p *segno.Process) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.Operations)), func(name string) bool {
		return !correlation.Starts(p.Operations[name])
	})
}

// onlyByAddress reports whether a message can reach an instance only by its id: no activity that takes it
// starts an instance, or has a key to be found by.
func onlyByAddress(op *dsl.Operation) bool {
	return len(op.Receivers) > 0 && !slices.ContainsFunc(op.Receivers, func(r *dsl.Inbound) bool {
		return r.CreateInstance || slices.ContainsFunc(r.Correlations, func(c dsl.Correlation) bool {
			return c.Mode != dsl.Initiate || len(op.Sets) > 1
		})
	})
}

// mayNeedAddress reports whether a receiver can be waiting while its instance has no key for it.
func mayNeedAddress(r *dsl.Inbound) bool {
	return !r.CreateInstance && !slices.ContainsFunc(r.Correlations, func(c dsl.Correlation) bool { return c.Mode == dsl.Match })
}

// needsAddress reports whether a wait is for a message of the operation that no key would bring: it does
// not correlate, or is to initiate the only key that the message has.
func needsAddress(w segno.Wait, op *dsl.Operation) bool {
	return w.Operation == op.Name && (w.ByAddress || len(w.Keys) == 0 && len(op.Sets) == 1)
}

// sendAll sends the messages in order. One that needs an instance's id is kept back until there is an instance.
func (r *run) sendAll(ctx context.Context) error {
	var early []int
	for index := range r.Messages {
		queue := append([]int{index}, early...)
		early = nil
		for _, index := range queue {
			if _, err := r.settle(ctx); err != nil {
				return err
			}
			if r.interrupted() {
				return nil
			}
			sent, err := r.send(ctx, index)
			if err != nil {
				return err
			}
			if !sent {
				early = append(early, index)
			}
		}
		slices.Sort(early)
	}
	for _, index := range early {
		r.OnUntaken(index, segno.Held, "no instance started that it could be addressed to")
	}
	return nil
}

func (r *run) send(ctx context.Context, index int) (sent bool, err error) {
	m := r.Messages[index]
	op := r.Process.Operations[m.Operation]
	id, err := r.addressee(ctx, op)
	if err != nil || id == "" && onlyByAddress(op) {
		return false, err
	}
	var options []segno.Option
	if id != "" {
		options = append(options, segno.To(id))
	}
	receipt, err := r.engine.Send(ctx, r.Process.Name, m.Operation, m.Body, options...)
	_, isFault := errors.AsType[*segno.Fault](err)
	switch {
	case isFault || errors.Is(err, segno.ErrTooManyHeld):
		r.untaken(index, segno.Refused, err.Error())
	case err != nil:
		return false, err
	case receipt.Fate == segno.Ignored && receipt.Instance == "" && op.When != nil && op.ID != nil:
		r.untaken(index, segno.Ignored, "its operation's when is false, or it repeats the id of an earlier message")
	case receipt.Fate == segno.Ignored && receipt.Instance == "" && op.When != nil:
		r.untaken(index, segno.Ignored, "its operation's when is false")
	case receipt.Fate == segno.Ignored:
		r.untaken(index, segno.Ignored, "it repeats the id of an earlier message")
	case receipt.Microflow:
		r.microflows = append(r.microflows, receipt.Instance)
	default:
		r.open = append(r.open, accepted{receipt.Message, index})
	}
	return true, nil
}

// addressee returns the id to which a message must be sent, if any: that of the oldest instance that waits
// for one so addressed. Failing that, if there is no other way in, it is the newest instance that has not
// ended, or else the newest.
func (r *run) addressee(ctx context.Context, op *dsl.Operation) (id string, err error) {
	if !slices.ContainsFunc(op.Receivers, mayNeedAddress) {
		return "", nil
	}
	instances, err := r.instances(ctx)
	if err != nil {
		return "", err
	}
	var newest *segno.Instance
	for _, in := range instances {
		if slices.ContainsFunc(in.WaitingFor, func(w segno.Wait) bool { return needsAddress(w, op) }) {
			return in.ID, nil
		}
		if newest == nil || newest.Status.Ended() || !in.Status.Ended() {
			newest = in
		}
	}
	if newest == nil || !onlyByAddress(op) {
		return "", nil
	}
	return newest.ID, nil
}

func (r *run) tellLastFates(ctx context.Context) error {
	for _, a := range r.open {
		switch m, err := r.engine.Message(ctx, a.id); {
		case err != nil:
			return err
		case m.Reason != nil:
			r.untaken(a.index, m.Fate, m.Reason.Error())
		case m.Fate == segno.Held && m.Instance == "":
			r.untaken(a.index, m.Fate, "no instance has its key")
		case m.Fate != segno.Consumed:
			r.untaken(a.index, m.Fate, "no activity has taken it")
		}
	}
	return nil
}

func (r *run) untaken(index int, fate segno.Fate, reason string) {
	if fate == segno.Refused {
		r.refused++
	}
	r.OnUntaken(index, fate, reason)
}
