package memory

import (
	"encoding/binary"
	"time"

	"github.com/segno/segno/store"
)

// records is a run of history records. They are most of what a store holds, and as bytes they cost the garbage collector nothing.
type records []byte

// noData is the size that tells nil from empty.
const noData = -1

func (r records) with(h store.HistoryRecord) records {
	size := int64(len(h.Data))
	if h.Data == nil {
		size = noData
	}
	for _, n := range [...]int64{int64(h.First), int64(h.Count), h.Time.Unix(), int64(h.Time.Nanosecond()), size} {
		r = binary.AppendVarint(r, n)
	}
	return append(r, h.Data...)
}

// cut returns the first record, and the rest.
func (r records) cut() (store.HistoryRecord, records) {
	number := func() int64 {
		n, size := binary.Varint(r)
		r = r[size:]
		return n
	}
	h := store.HistoryRecord{First: int(number()), Count: int(number()), Time: time.Unix(number(), number()).UTC()}
	if size := number(); size != noData {
		h.Data, r = r[:size:size], r[size:]
	}
	return h, r
}

func (in *instance) dropHistory(from, to int) {
	for to > from && len(in.history) > 0 {
		record, rest := in.history.cut()
		if record.First+record.Count > to {
			return
		}
		if in.history = rest; record.First < from {
			in.head = in.head.with(record)
		}
	}
}

func (t *tables) History(id int64, from, limit int) ([]store.HistoryRecord, error) {
	in := t.instances[id]
	if in == nil {
		return nil, nil
	}
	var found []store.HistoryRecord
	entries := 0
	for _, rest := range [...]records{in.head, in.history} {
		for len(rest) > 0 && (limit == 0 || entries < limit) {
			var record store.HistoryRecord
			record, rest = rest.cut()
			if end := record.First + record.Count; end > from {
				found = append(found, record)
				entries += end - max(from, record.First)
			}
		}
	}
	return found, nil
}
