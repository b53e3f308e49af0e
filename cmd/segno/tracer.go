package main

import (
	"bytes"
	"fmt"
	"strconv"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/internal/solo"
	"github.com/segno/segno/trace"
)

// tracer prints the live trace of a run.
type tracer struct {
	to    *stream
	quiet bool
	zone  *time.Location
	// width is that of the highest line number.
	width int
	// several is true once a second instance has started.
	several bool
}

func newTracer(to *stream, p *segno.Process, quiet bool) *tracer {
	lines := bytes.Count(p.Source, []byte("\n"))
	return &tracer{to: to, quiet: quiet, zone: p.Zone, width: len(strconv.Itoa(lines))}
}

func (t *tracer) entry(who solo.Who, e segno.Entry) {
	if t.quiet {
		return
	}
	text, shown := trace.Line(e)
	if !shown {
		return
	}
	if e.Fault != nil {
		text = t.to.paint(red, text)
	}
	if who.Called != "" {
		text = fmt.Sprintf("%s#%d %s", trace.Printable(who.Called), who.Number, text)
	} else if t.several = t.several || who.Number > 1; t.several {
		text = fmt.Sprintf("#%d %s", who.Number, text)
	}
	t.print(e.Time, fmt.Sprintf("line %-*d", t.width, e.Activity.Pos.Line), text)
}

func (t *tracer) skip(from, to time.Time) {
	if !t.quiet {
		t.print(from, fmt.Sprintf("%*s", len("line ")+t.width, ""), t.to.paint(faint, "the clock skips to "+to.In(t.zone).Format(time.RFC3339)))
	}
}

func (t *tracer) print(at time.Time, where, text string) {
	t.to.printf("%s  %s\n", t.to.paint(faint, at.In(t.zone).Format("15:04:05.000")+"  "+where), text)
}
