package memory

import "github.com/segno/segno/store"

// records is a run of packed history records.
type records []byte

func historyFields(p *packer, h *store.HistoryRecord) {
	number(p, &h.First)
	number(p, &h.Count)
	p.time(&h.Time)
	blob(p, &h.Data)
}

func (r records) with(h store.HistoryRecord) records {
	p := packer{data: r}
	historyFields(&p, &h)
	return p.data
}

// cut returns the first record, and the rest.
func (r records) cut() (h store.HistoryRecord, rest records) {
	p := packer{data: r, reading: true}
	historyFields(&p, &h)
	return h, p.data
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
	in, _ := t.instances.get(id)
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
