package segno

import "context"

// CallsInMemory returns how many calls are in flight or in line.
func CallsInMemory(e *Engine) (n int, err error) {
	err = e.do(context.Background(), func(b *batch) error { n = len(b.calls.open); return nil })
	return n, err
}
