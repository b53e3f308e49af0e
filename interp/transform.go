package interp

import (
	"errors"
	"strconv"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// An xslt() or a validation is run outside, as a call. The frame's run is abandoned and the whole instance pauses, keeping its
// events as during a suspension. With the result the step goes on where it was, and the frame runs again.

// XSLT is the partner of such a call, which no process can declare. The call's Operation is the stylesheet, or Validation.
const XSLT = "segno.xslt"

// errPaused is returned by work that has paused the instance. It has changed nothing, and runs again after the result.
var errPaused = errors.New("the instance waits for a transformation")

// backstop is the timeout of a call that has none of its own. Whoever runs a program gives it a deadline in real time.
const backstop = 24 * time.Hour

// pause lasts from a frame's first abandoned run until one of its runs gets through.
type pause struct {
	frame *frame
	// began is now() in all those runs, so that each takes the way of the one before.
	began time.Time
	// results counts those that have come. They are in the frame's cells, as is the request.
	results int
	// order is that of the call, or 0 once that is answered.
	order int

	// The rest is where the step stood. Keeping its budget lets an endless loop yield to timers and messages.
	budget, floor int
	horizon       Moment
	mailFirst     bool
}

var requestCell = cellKey{index: -2}

func resultCell(n int) cellKey { return cellKey{index: -3, digest: strconv.Itoa(n)} }

func (in *Instance) paused() bool { return in.pause != nil && in.pause.order != 0 }

// Transformation returns the source and the parameters of a call to XSLT, from its message.
func Transformation(message expr.Value) (source *xmltree.Node, params map[string]any) {
	request := message.([]any)
	return request[1].(*xmltree.Node), request[2].(map[string]any)
}

// Transform implements expr.Transformer.
func (e *env) Transform(sheet string, source *xmltree.Node, params map[string]any) (expr.Value, error) {
	return e.step.runOutside([]any{sheet, source, params}, "the stylesheet "+sheet)
}

// runOutside returns the result of a request, or pauses for it. A result is known by its position among those of the frame's run.
func (s *Step) runOutside(request []any, what string) (expr.Value, error) {
	in, f := s.in, s.running
	if in.paused() {
		return nil, errPaused
	}
	if in.pause == nil || in.pause.frame != f {
		s.endPause()
		in.pause = &pause{frame: f, began: in.now}
	}
	p := in.pause
	if s.transformed < p.results {
		result := f.cells.values[resultCell(s.transformed)]
		s.transformed++
		if failure, failed := result.([]any); failed {
			return nil, expr.Faultf(expr.SubLanguageExecutionFault, "%s failed: %s", what, failure[0])
		}
		return result, nil
	}
	p.order, p.budget, p.floor, p.horizon, p.mailFirst = in.nextOrder(), s.budget, s.floor, s.horizon, s.mailFirst
	in.putCell(f, requestCell, request)
	s.Calls = append(s.Calls, in.transformCall())
	return nil, errPaused
}

func (in *Instance) transformCall() Call {
	request := in.pause.frame.cells.values[requestCell].([]any)
	return Call{Order: in.pause.order, Partner: XSLT, Operation: request[0].(string), Message: request, Attempt: 1, Timeout: backstop}
}

// takeResult keeps the outcome of the transformation, and takes up the step that it interrupted.
func (s *Step) takeResult(a Answer) {
	p, result := s.in.pause, a.Value
	if a.Fault != nil {
		result = []any{a.Fault.Message}
	}
	s.in.putCell(p.frame, requestCell, nil)
	s.in.putCell(p.frame, resultCell(p.results), result)
	p.results++
	p.order = 0
	s.budget, s.floor, s.horizon, s.mailFirst = p.budget, p.floor, p.horizon, p.mailFirst
}

// endPause forgets the results, and gives up the call if there is one. A frame that runs again after that starts anew.
func (s *Step) endPause() {
	p := s.in.pause
	if p == nil {
		return
	}
	if p.order != 0 {
		s.Abandoned = append(s.Abandoned, p.order)
		s.in.putCell(p.frame, requestCell, nil)
	}
	for n := range p.results {
		s.in.putCell(p.frame, resultCell(n), nil)
	}
	s.in.pause = nil
}

// sound reports whether a decoded pause has what it takes to name its call, which is asked outside any step.
func (p *pause) sound() bool {
	request, _ := p.frame.cells.values[requestCell].([]any)
	if len(request) != 3 {
		return p.order == 0
	}
	_, named := request[0].(string)
	return named
}
