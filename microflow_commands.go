package segno

import (
	"time"

	"github.com/segno/segno/interp"
)

// longMicroflow is the time after which one may well be endless.
const longMicroflow = time.Minute

// reportIfLong gives an operator the id by which to stop a microflow, as it is in no list.
func (r *runner) reportIfLong(f *microflow, now time.Time) {
	if !f.reported && now.Sub(f.row.Started) >= longMicroflow {
		f.reported = true
		r.config.Logger.Warn("a microflow is still running; cancel or terminate it if it should have ended", "process", f.row.Process, "instance", formatID(f.row.ID))
	}
}

// commandMicroflow gives a command to one that is running, unless it refuses that.
func (b *batch) commandMicroflow(f *microflow, command interp.Command) (refusal error) {
	if refusal = f.instance.Check(command); refusal != nil {
		return refusal
	}
	if f.done == nil {
		// Whoever gave the command will ask what came of it.
		b.results.add(f)
	}
	b.then(func() { b.stepMicroflow(f, command) })
	return nil
}
