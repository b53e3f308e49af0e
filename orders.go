package segno

import (
	"strconv"

	"github.com/segno/segno/store"
)

const (
	orderMark = "order"
	// orderBlock is how many orders are reserved at once, so that few commits need to write the mark.
	orderBlock = 4096
)

// orders ranks what is due at one instant, across instances and across restarts.
type orders struct {
	// order is the highest that has been given out, and reserved the highest that the store allows for.
	order, reserved int
}

func (o *orders) resumeOrders(tx store.Tx) error {
	mark, err := tx.Mark(orderMark)
	// A new store has no mark.
	o.reserved, _ = strconv.Atoi(mark)
	o.order = max(o.order, o.reserved)
	return err
}

func (o *orders) reserveOrders(tx store.Tx) error {
	if o.order <= o.reserved {
		return nil
	}
	o.reserved = o.order + orderBlock
	return tx.PutMark(orderMark, strconv.Itoa(o.reserved))
}
