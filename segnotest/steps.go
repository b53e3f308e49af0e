package segnotest

import (
	"errors"
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/trace"
)

func (s *sendStep) take(p *player) error {
	body := p.compute(s.with)
	if err := p.verdict(); err != nil {
		return err
	}
	if s.process == "" {
		p.trail.note(p.now(), s.pos, func() string { return "publish " + s.operation + " " + trace.Value(body, itemWidth) })
		return p.act(func() error {
			_, err := p.engine.Publish(p.ctx, s.operation, body)
			return err
		})
	}
	process := s.process
	var options []segno.Option
	if s.instance != "" {
		options = append(options, segno.To(s.instance))
		// The instance may be a called one, whose process has an operation of the same name.
		if in, err := p.instance(s.instance); err == nil && slices.ContainsFunc(p.processes, func(q *segno.Process) bool {
			return q.Name == in.Process && q.Operations[s.operation] != nil
		}) {
			process = in.Process
		}
	}
	var receipt segno.Receipt
	var refusal *segno.Fault
	p.trail.note(p.now(), s.pos, func() string {
		text := "send " + s.operation + addressee(s.instance) + " " + trace.Value(body, itemWidth)
		switch {
		case refusal != nil:
			text += ": refused with " + trace.Fault(refusal)
		case receipt.Fate != segno.Consumed && receipt.Fate != "":
			text += ": " + string(receipt.Fate)
		}
		return text
	})
	return p.act(func() (err error) {
		receipt, err = p.engine.Send(p.ctx, process, s.operation, body, options...)
		if errors.As(err, &refusal) && !s.checks() {
			// To be refused is a fate like any other.
			return nil
		}
		return s.judge("message", err)
	})
}

func addressee(instance string) string {
	if instance == "" {
		return ""
	}
	return " to instance " + instance
}

func (s *advanceStep) take(p *player) error {
	by, err := asDuration(p.compute(s.by))
	if err := p.refuse(s.by, err); err != nil {
		return err
	}
	p.trail.note(p.now(), s.pos, func() string { return "advance " + by.String() })
	target := by.After(p.now(), p.zone)
	for !p.due.IsZero() && !p.due.After(target) {
		p.meter.countMoment()
		p.meter.restart()
		p.setClock(p.due)
		if err := p.settle(); err != nil {
			return err
		}
	}
	p.setClock(target)
	return p.restart()
}
