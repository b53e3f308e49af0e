package explore

import "testing"

// BenchmarkSearch explores a sample that has links, callbacks, timers and undos.
func BenchmarkSearch(b *testing.B) {
	file := load(b, "../samples/purchase-order/purchase-order.test.yaml")
	states := 0
	for b.Loop() {
		states += explored(b, file, file.Tests[0], Options{Faults: 2}).States
	}
	b.ReportMetric(float64(states)/b.Elapsed().Seconds(), "states/s")
}
