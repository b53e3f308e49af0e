package segnotest

import (
	"fmt"
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/interp"
)

// Resend is the one command that is given to a message.
const Resend interp.Command = "resend"

type commandStep struct {
	refusable
	command  interp.Command
	instance string
	// variables are a retry's, and with is a skip's.
	variables, with *value
}

func (s *commandStep) take(p *player) error {
	if s.command == Resend {
		return s.resend(p)
	}
	var repairs []segno.Repair
	if s.variables != nil {
		variables, _ := p.compute(s.variables).(map[string]any)
		repairs = append(repairs, segno.WithVariables(variables))
	}
	if s.with != nil {
		repairs = append(repairs, segno.WithResult(p.compute(s.with)))
	}
	if err := p.verdict(); err != nil {
		return err
	}
	id, err := s.target(p)
	if err != nil {
		return err
	}
	return p.act(func() error { return s.judge("command", p.engine.Command(p.ctx, id, s.command, repairs...)) })
}

// resend sends the oldest dead message again.
func (s *commandStep) resend(p *player) error {
	dead, err := p.engine.Messages(p.ctx, segno.MessageFilter{Fate: segno.Dead})
	if err != nil {
		return err
	}
	i := slices.IndexFunc(dead, func(m segno.Message) bool { return s.instance == "" || m.Instance == s.instance })
	if i < 0 {
		return s.judge("command", fmt.Errorf("to resend is %w: no message is dead", segno.ErrNotAllowed))
	}
	p.trail.note(p.now(), s.pos, func() string { return "resend " + dead[i].Operation })
	return p.act(func() error {
		_, err := p.engine.Resend(p.ctx, dead[i].ID)
		return s.judge("command", err)
	})
}

// target is the instance that is named. Failing that, a command for a suspended instance goes to the only one that is,
// called or not. Otherwise it is the only uncalled instance, or the only one of those that has not ended.
func (s *commandStep) target(p *player) (string, error) {
	if s.instance != "" {
		return s.instance, nil
	}
	if slices.Contains([]interp.Command{interp.Resume, interp.Retry, interp.Skip, interp.Fail}, s.command) {
		if suspended, err := p.engine.List(p.ctx, segno.Filter{Status: segno.Suspended}); err == nil && len(suspended) == 1 {
			return suspended[0].ID, nil
		}
	}
	all, err := p.uncalled()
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
