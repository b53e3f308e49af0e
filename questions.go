package segno

import (
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// inquiry answers the questions of one step from the store.
type inquiry struct {
	*batch
	asker   *active
	version *deployment
	step    *interp.Step
	// consumedTo has, for each list of held messages, the id up to which the step has taken them all.
	consumedTo map[heldList]int64
}

type heldList struct {
	key       correlation.Key
	operation string
}

func (b *batch) answerQuestions(a *active, s *interp.Step) (err error) {
	q := inquiry{batch: b, asker: a, version: b.catalog.versions[a.row.Version], step: s}
	for s.Question != nil && err == nil {
		switch {
		case s.Question.Keys != nil:
			err = q.answerKeys()
		case s.Question.Decision != "":
			table := b.catalog.tables[s.Question.Decision]
			if table == nil {
				err = b.checkUndeployed(tablePrefix + s.Question.Decision)
			}
			s.Decide(table)
		case s.Question.Process != "":
			err = b.allot(s)
		default:
			err = q.answerSelectors()
		}
	}
	return err
}

func (q *inquiry) answerKeys() error {
	taken := make([]bool, len(q.step.Question.Keys))
	for i, key := range q.step.Question.Keys {
		if q.shared != nil {
			q.shared.LikelyUnused(store.Name{Process: q.asker.row.Process, Name: string(key)})
		}
		holder, err := q.tx.Holder(q.asker.row.Process, string(key), 0)
		if err != nil {
			return err
		}
		taken[i] = holder != 0 && holder != q.asker.row.ID
	}
	q.step.Taken(taken)
	return nil
}

func (q *inquiry) answerSelectors() error {
	offers := make([]*interp.Message, len(q.step.Question.Selectors))
	for i, selector := range q.step.Question.Selectors {
		var oldest store.Message
		for _, key := range selector.Under {
			m, err := q.oldestUnder(key, selector)
			if err != nil {
				return err
			}
			if m.ID != 0 && (oldest.ID == 0 || m.ID < oldest.ID) {
				oldest = m
			}
		}
		if oldest.ID != 0 {
			var err error
			if offers[i], err = q.open(q.version, oldest); err != nil {
				return &harm{"the message " + formatID(oldest.ID) + " cannot be read: " + err.Error()}
			}
		}
	}
	q.step.Offer(offers)
	return nil
}

func (q *inquiry) oldestUnder(key correlation.Key, selector correlation.Selector) (store.Message, error) {
	list := heldList{key, selector.Operation}
	for after := q.consumedTo[list]; ; {
		m, err := q.tx.NextHeld(q.asker.row.Process, string(key), selector.Operation, after)
		if err != nil || m.ID == 0 {
			return m, err
		}
		if q.step.HasConsumed(m.ID) {
			if after == q.consumedTo[list] {
				if q.consumedTo == nil {
					q.consumedTo = map[heldList]int64{}
				}
				q.consumedTo[list] = m.ID
			}
		} else if keys := q.keysFor(q.version, &m); selector.Accepts(keys) && (m.Address != "" || slices.Contains(keys, key)) {
			if mine, err := q.heldForAsker(&m); mine || err != nil {
				return m, err
			}
		}
		after = m.ID
	}
}

// heldForAsker is false of a message that has another key, which an older instance holds.
func (q *inquiry) heldForAsker(m *store.Message) (bool, error) {
	if m.Address != "" || len(m.Keys) == 1 {
		return true, nil
	}
	holder, err := q.oldestHolder(m, func(id int64, key correlation.Key) bool { return id != q.asker.row.ID && !q.asker.instance.Holds(key) })
	return holder == 0 || holder > q.asker.row.ID, err
}

func convertKeys[To, From ~string](keys []From) []To {
	converted := make([]To, len(keys))
	for i, key := range keys {
		converted[i] = To(key)
	}
	return converted
}
