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

// Message is one to send to the process.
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

// byAddress reports whether a message can reach an instance only by its id.
func byAddress(op *dsl.Operation) bool {
	return len(op.Receivers) > 0 && !slices.ContainsFunc(op.Receivers, func(r *dsl.Inbound) bool {
		return r.CreateInstance || len(r.Correlations) > 0
	})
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
	var options []segno.SendOption
	if op != nil && byAddress(op) {
		id, err := r.addressee(ctx)
		if id == "" || err != nil {
			return false, err
		}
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
	default:
		r.open = append(r.open, accepted{receipt.Message, index})
	}
	return true, nil
}

// addressee returns the id of the newest instance that has not ended, or else of the newest, if there is one.
func (r *run) addressee(ctx context.Context) (id string, err error) {
	list, err := r.engine.List(ctx, segno.Filter{})
	for _, in := range slices.Backward(list) {
		if !in.Status.Ended() {
			return in.ID, nil
		}
	}
	if len(list) > 0 {
		id = list[len(list)-1].ID
	}
	return id, err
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
