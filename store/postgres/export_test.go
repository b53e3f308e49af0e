package postgres

import (
	"time"

	"github.com/segno/segno/store"
)

// KeepBusy makes a node's next transaction follow its last at once, however slow the machine is.
func KeepBusy(n store.Node) {
	if last := n.(*node).last; last != nil && !last.solitude.since.IsZero() {
		last.ended = time.Now().Add(time.Hour)
		last.solitude.since = last.ended
	}
}
