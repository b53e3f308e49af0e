package main

import "testing"

func TestColourRule(t *testing.T) {
	for _, c := range []struct {
		terminal      bool
		noColour, env string
		want          bool
	}{
		{true, "", "xterm", true},
		{false, "", "xterm", false},
		{true, "1", "xterm", false},
		{true, "", "dumb", false},
	} {
		t.Setenv("NO_COLOR", c.noColour)
		t.Setenv("TERM", c.env)
		if got := wantsColour(c.terminal); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
