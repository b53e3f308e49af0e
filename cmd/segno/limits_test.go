package main

import "testing"

func TestParseAmount(t *testing.T) {
	for text, want := range map[string]int{"1": 1, "10B": 10, "2KiB": 2048, "64MiB": 64 << 20, "3 mb": 3_000_000} {
		if got, err := parseAmount(text, true); got != want || err != nil {
			t.Errorf("the size %q is %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "0", "-1", "MiB", "1.5MiB", "1M", "1e6", "99999999999999999999", "9999999999GiB"} {
		if got, err := parseAmount(text, true); err == nil {
			t.Errorf("the size %q is accepted as %d", text, got)
		}
	}
	if got, err := parseAmount("5KiB", false); err == nil {
		t.Errorf("a count with a unit is accepted as %d", got)
	}
}
