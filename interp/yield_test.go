package interp_test

import (
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/interp"
)

func TestACostlyLoopYieldsEarly(t *testing.T) {
	process, err := dsl.Parse("p.yaml", []byte("segno: 1\nprocess: p\ndo: [{while: true, do: [log: '${input}']}]"), dsl.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		input string
		tired bool
	}{"when the engine says so": {"", true}, "when its lines are large": {strings.Repeat("x", 300_000), false}} {
		in := interp.New(process, "1", time.Time{}, c.input, nil)
		step := in.HandleUntil(func() bool { return c.tired }, new(interp.Step), interp.Moment{}, interp.Tick{})
		if n := len(step.History); n == 0 || n > 20 || in.Status() != interp.Running {
			t.Errorf("%s: it is %s after %d entries", name, in.Status(), n)
		}
	}
}
