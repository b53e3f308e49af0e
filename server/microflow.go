package server

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/server/api"
)

func (s *server) isMicroflow(process string) bool {
	return slices.ContainsFunc(s.engine.Processes(), func(p *segno.Process) bool { return p.Name == process && p.Microflow })
}

// awaitMicroflow returns a microflow's instance once it has ended. Nothing of it is stored, so no answer before
// that could promise anything. A wait of 0 has no limit.
func (s *server) awaitMicroflow(x *exchange, id string, wait time.Duration) (*segno.Instance, error) {
	ctx, stop := s.waiting(x, cmp.Or(wait, math.MaxInt64))
	defer stop()
	in, err := s.engine.Wait(ctx, id)
	switch {
	case in != nil && in.Status.Ended():
		return in, nil
	case ctx.Err() != nil:
		return nil, x.microflowStillRuns(id)
	}
	return nil, err
}

// microflowStillRuns withholds the message's id, which would promise a reply that can be fetched.
func (x *exchange) microflowStillRuns(id string) error {
	x.Header().Del(api.HeaderMessage)
	return failf(http.StatusGatewayTimeout, api.Timeout,
		"the microflow %s has not ended; it is not stored, so a repeat would run it again, and an operator can cancel or terminate it by that id", id)
}

// faultOfMicroflow waits for the microflow that a one-way message has started, if it has, and says how that failed.
func (s *server) faultOfMicroflow(x *exchange, r segno.Receipt, wait time.Duration) (*segno.Fault, error) {
	if !r.Microflow {
		return nil, nil
	}
	in, err := s.awaitMicroflow(x, r.Instance, wait)
	if err != nil || in.Status == segno.Completed {
		return nil, err
	}
	return cmp.Or(in.Fault, expr.Faultf(string(in.Status), "the instance ended as %s", in.Status)), nil
}
