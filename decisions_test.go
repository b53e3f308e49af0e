package segno_test

import (
	"strings"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/interp"
)

// deciding has a table that gives an answer, and a process that asks it when it is told to go.
func deciding(answer string) files {
	return files{
		"p":     "uses: [rules.yaml]\noutput: ${answer}\ndo: [receive: go, {decide: rules, into: answer}]",
		"rules": "rules: [then: " + answer + "]",
	}
}

func TestTheNewestTableDecidesForARunningInstance(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{}, deciding("old").load(t, "p")...)
		first, second, third := r.start(nil), r.start(nil), r.start(nil)
		decides := func(id, want string) {
			t.Helper()
			r.send("go", nil, segno.To(id))
			r.wantOutput(id, `"`+want+`"`)
			history, err := r.History(t.Context(), id)
			r.must(err)
			var said string
			for _, entry := range history {
				if entry.Kind == interp.EntryDecided {
					said = entry.Value.String()
				}
			}
			if version := r.Decisions()[0].Version; !strings.Contains(said, version) {
				t.Fatalf("the history says %s, and not the version %s", said, version)
			}
		}
		decides(first, "old")
		r.reload(deciding("new").load(t, "p")...)
		decides(second, "new")
		r.change("do: [empty]", true)
		decides(third, "new")
	})
}

func TestTwoTablesOfOneNameAreRefused(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{}, deciding("old").load(t, "p")...)
		_, others := deciding("new").load(t, "p")[0].Used()
		if err := r.Reload(t.Context(), r.config.Processes, nil, others...); err == nil || !strings.Contains(err.Error(), "both the decision table rules") {
			t.Fatalf("the error is %v", err)
		}
	})
}
