package segno

import "context"

// RepeatsInMemory returns how many requests have repeats that wait for OnReply.
func RepeatsInMemory(e *Engine) (n int, err error) {
	err = e.do(context.Background(), func(b *batch) error { n = len(b.repeats); return nil })
	return n, err
}

// IsDraining reports whether the runner has heard of a Drain.
func IsDraining(e *Engine) (draining bool, err error) {
	err = e.do(context.Background(), func(b *batch) error { draining = b.calls.draining; return nil })
	return draining, err
}
