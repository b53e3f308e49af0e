package dsl_test

import "testing"

func TestScheduleMistakes(t *testing.T) {
	wantMistakeInEachSource(t, map[string]string{
		`schedule: 5`:                      "must be text",
		`schedule: "0 25 * * *"`:           "invalid schedule",
		`schedule: "@daily", zone: Berlin`: "IANA",
		`schedule: "@daily", zone: Local`:  "IANA",
		`schedule: "@daily", zone: `:       "IANA",
		`schedule: "@daily", zoen: UTC`:    `did you mean "zone"?`,
	})
}
