package segno

import "context"

// RepeatsInMemory returns how many requests have repeats that wait for OnReply.
func RepeatsInMemory(e *Engine) (n int, err error) {
	err = e.do(context.Background(), func(b *batch) error { n = len(b.repeats); return nil })
	return n, err
}
