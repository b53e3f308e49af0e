package segnotest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/trace"
)

func (s *sendStep) take(p *player) error {
	body := p.compute(s.with)
	if err := p.verdict(); err != nil {
		return err
	}
	var options []segno.Option
	if s.instance != "" {
		options = append(options, segno.To(s.instance))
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
		receipt, err = p.engine.Send(p.ctx, p.process.Name, s.operation, body, options...)
		if errors.As(err, &refusal) {
			// To be refused is a fate like any other.
			return nil
		}
		return err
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
	target := by.After(p.now(), p.process.Zone)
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

func (s *commandStep) take(p *player) error {
	id, err := s.target(p)
	if err != nil {
		return err
	}
	return p.act(func() error {
		if err := p.engine.Command(p.ctx, id, s.command); err != nil {
			return fmt.Errorf("the command was refused: %w", err)
		}
		return nil
	})
}

// target is the instance that is named, or the only one, or the only one that has not ended.
func (s *commandStep) target(p *player) (string, error) {
	if s.instance != "" {
		return s.instance, nil
	}
	all, err := p.engine.List(p.ctx, segno.Filter{})
	if err != nil {
		return "", err
	}
	live := slices.DeleteFunc(slices.Clone(all), func(in segno.Summary) bool { return in.Status.Ended() })
	switch {
	case len(all) == 0:
		return "", fmt.Errorf("there is no instance to %s", s.command)
	case len(all) == 1:
		return all[0].ID, nil
	case len(live) == 1:
		return live[0].ID, nil
	}
	return "", fmt.Errorf("there are %d instances, so say which to %s, as in instance: 1", len(all), s.command)
}
