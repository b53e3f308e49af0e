package segnotest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/trace"
)

// A trace has the first trailHead and the last trailTail events.
const (
	trailHead = 100
	trailTail = 200
)

// trail keeps the events of a test as they came. They are put into words only if it fails.
type trail struct {
	start time.Time
	head  []event
	// tail is a ring, which has been given so many events.
	tail  []event
	given int
}

// event is an entry of the history or, if it has words, a step of the test at that entry's time.
type event struct {
	entry segno.Entry
	pos   source.Pos
	words func() string
}

func (t *trail) note(now time.Time, pos source.Pos, words func() string) {
	t.add(event{entry: segno.Entry{Time: now}, pos: pos, words: words})
}

func (t *trail) add(e event) {
	switch {
	case len(t.head) < trailHead:
		t.head = append(t.head, e)
		return
	case len(t.tail) < trailTail:
		t.tail = append(t.tail, e)
	default:
		t.tail[t.given%trailTail] = e
	}
	t.given++
}

// lines has columns for the time since the start, the position, the instance if there are several, and what happened.
func (t *trail) lines() []string {
	oldest := t.given % max(len(t.tail), 1)
	events := slices.Concat(t.head, t.tail[oldest:], t.tail[:oldest])
	several := slices.ContainsFunc(events, func(e event) bool { return e.words == nil && e.entry.Instance != "1" })
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for i, e := range events {
		if left := t.given - len(t.tail); i == trailHead && left > 0 {
			fmt.Fprintf(w, "…\t\t%d more events\n", left)
		}
		if pos, text, shown := e.describe(several); shown {
			fmt.Fprintf(w, "+%s\t%s:%d\t%s\n", between(t.start, e.entry.Time), trace.Printable(filepath.Base(pos.File)), pos.Line, text)
		}
	}
	w.Flush()
	return strings.FieldsFunc(table.String(), func(r rune) bool { return r == '\n' })
}

func (e event) describe(withInstance bool) (pos source.Pos, text string, shown bool) {
	if e.words != nil {
		return e.pos, trace.Printable(e.words()), true
	}
	text, shown = trace.Line(e.entry)
	if withInstance {
		text = "#" + e.entry.Instance + " " + text
	}
	return e.entry.Activity.Pos, text, shown
}

// between returns the time from one moment to a later one, in days of 24 hours.
func between(from, to time.Time) expr.Duration {
	const day = 24 * 60 * 60
	days := int((to.Unix() - from.Unix()) / day)
	rest := to.Sub(from.UTC().AddDate(0, 0, days))
	if rest < 0 {
		days, rest = days-1, rest+day*time.Second
	}
	return expr.Duration{Days: days, Clock: rest}
}
