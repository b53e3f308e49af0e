package explore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/segno/segno/segnotest"
)

// Run is a bad run, which the real engine has repeated.
type Run struct {
	// Failure says where and how it goes wrong.
	Failure segnotest.Failure
	// Events counts the messages, answers, timers and commands that it takes.
	Events int

	// reason says that in a few words. The texts of the story are safe to print.
	reason string
	story  []line
	model  *model
	turns  []*turn
	times  timetable
}

// confirm returns the bad run that leads to a node, or nil if no timing makes the real engine take it.
func (m *model) confirm(n *node) (*Run, error) {
	turns, err := m.retrace(n)
	if err != nil {
		return nil, err
	}
	r := &Run{model: m, turns: turns, Events: len(turns) - 1}
	for _, holdsUp := range slices.Compact([]bool{false, !m.punctual}) {
		for _, s := range spacings {
			var possible bool
			if r.times, possible = schedule(turns, s, holdsUp); !possible {
				continue
			}
			r.tell()
			if _, repeats, err := r.write(m.file.Name); repeats || err != nil {
				return r, err
			}
		}
	}
	return nil, nil
}

func (r *Run) last() *turn { return r.turns[len(r.turns)-1] }

// TestFile returns the content of a test file, to be saved under a name, that fails because of the run.
func (r *Run) TestFile(name string) ([]byte, error) {
	data, repeats, err := r.write(name)
	if err == nil && !repeats {
		err = fmt.Errorf("the test does not fail in the same way from %s", name)
	}
	return data, err
}

// write also plays the file, and reports whether it fails for the run's reason.
func (r *Run) write(name string) (data []byte, repeats bool, err error) {
	if data, err = r.compose(name); err != nil {
		return nil, false, err
	}
	file, err := r.model.file.Loader.Parse(name, data)
	if err != nil {
		return nil, false, fmt.Errorf("the test of the bad run does not load as %s; if its process is written in place and names files, save it beside %s: %s", name, r.model.file.Name, err.Error())
	}
	broken := r.last().broken
	// The time that the search had may be up, and the test has limits of its own.
	failures := file.Play(context.WithoutCancel(r.model.ctx), file.Tests[0]).Failures
	return data, slices.ContainsFunc(failures, func(f segnotest.Failure) bool {
		if broken.always != nil {
			return strings.HasPrefix(f.Message, "always") && f.Expected == broken.always.Expected
		}
		return strings.HasPrefix(f.Message, "uncaught") && strings.Contains(f.Actual, broken.fault.Name)
	}), nil
}
