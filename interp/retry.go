package interp

import (
	"math"
	"slices"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/scopes"
)

// longestPause keeps a backoff that grows without a maxDelay from overflowing.
const longestPause = 100 * 365 * 24 * time.Hour

// retryWait says whether to try again after some attempts have failed, the last with a fault, and how long to wait first.
func (s *Step) retryWait(scope *scopes.Scope, retry *dsl.Retry, attempts int, fault *expr.Fault) (wait time.Duration, again bool, err error) {
	if retry == nil || retry.On != nil && !slices.Contains(retry.On, fault.Name) {
		return 0, false, nil
	}
	allowed, err := s.count(scope, retry.Attempts, "the attempts of a retry", 1)
	if err != nil || attempts >= allowed {
		return 0, false, err
	}
	delay, err := s.span(scope, retry.Delay)
	if err != nil {
		return 0, false, err
	}
	factor, err := s.retryFactor(scope, retry)
	if err != nil {
		return 0, false, err
	}
	longest := longestPause
	if retry.MaxDelay != nil {
		if longest, err = s.span(scope, retry.MaxDelay); err != nil {
			return 0, false, err
		}
	}
	growth := min(math.Pow(factor, float64(attempts-1)), float64(longestPause))
	return min(longest, time.Duration(math.Round(min(float64(delay)*growth, float64(longestPause))))), true, nil
}

func (s *Step) retryFactor(scope *scopes.Scope, retry *dsl.Retry) (float64, error) {
	value, err := retry.Factor.Eval(s.envOf(scope))
	if err != nil {
		return 0, err
	}
	factor, ok := expr.Float(asNumber(value))
	if !ok || factor <= 0 {
		return 0, expr.Faultf(expr.InvalidExpressionValue, "the factor of a retry must be a number above zero, not %s", describe(value))
	}
	return factor, nil
}

// pause has an invoke or a scope wait for its next attempt.
func (s *Step) pause(f *frame, wait time.Duration, fault *expr.Fault) {
	f.phase = pausing
	s.in.setTimer(f, s.in.now.Add(wait))
	s.record(f.activity, Entry{Kind: EntryRetrying, Value: f.due.Time, Fault: fault})
}
