package memory

import (
	"time"

	"github.com/segno/segno/store"
)

// mailbox names a list of held messages. That with no operation has all those under its key.
type mailbox struct{ process, key, operation string }

func messageFields(p *packer, m *store.Message) {
	number(p, &m.ID)
	text(p, &m.Process)
	text(p, &m.Operation)
	blob(p, &m.Body)
	p.bool(&m.Request)
	p.bool(&m.Outbound)
	text(p, &m.Trace)
	p.time(&m.Arrived)
	text(p, &m.Fate)
	p.time(&m.Since)
	number(p, &m.Instance)
	p.texts(&m.Keys)
	text(p, &m.Address)
	text(p, &m.Keying)
	p.time(&m.Expires)
	p.texts(&m.Identities)
	number(p, &m.Original)
	blob(p, &m.Outcome)
}

// formerMessage is what a write replaced: the zero Message, if there was none.
type formerMessage struct {
	id int64
	store.Message
}

func (t *tables) PutMessage(m store.Message) error {
	t.replaceMessage(m.ID, m)
	return nil
}

func (t *tables) DeleteMessage(id int64) error {
	if t.messages.ids.has(id) {
		t.replaceMessage(id, store.Message{})
	}
	return nil
}

func (t *tables) replaceMessage(id int64, next store.Message) {
	old := t.message(id)
	t.formerMessages = append(t.formerMessages, formerMessage{id, old})
	t.setMessage(id, old, next)
}

// setMessage replaces a message, and removes it if next is the zero Message.
func (t *tables) setMessage(id int64, old, next store.Message) {
	t.indexHeld(old, -1)
	t.indexHeld(next, +1)
	var expires time.Time
	if next.Fate == store.Held {
		expires = next.Expires
	}
	t.expiries.set(id, expires, 0)
	if next.ID == 0 {
		t.messages.remove(id)
		t.indexIdentities(old, false)
		return
	}
	t.messages.put(id, &next, next.Fate != store.Held)
	if old.ID == 0 {
		t.indexIdentities(next, true)
	}
}

func (t *tables) indexIdentities(m store.Message, add bool) {
	for _, identity := range m.Identities {
		index(t.originals, name{m.Process, identity}, m.ID, add)
	}
}

func (t *tables) indexHeld(m store.Message, count int) {
	if m.Fate != store.Held {
		return
	}
	operation := name{m.Process, m.Operation}
	put(t.heldCounts, operation, t.heldCounts[operation]+count)
	keys := m.Keys
	if m.Address != "" {
		keys = []string{m.Address}
	}
	for _, key := range keys {
		index(t.held, mailbox{m.Process, key, m.Operation}, m.ID, count > 0)
		index(t.held, mailbox{m.Process, key, ""}, m.ID, count > 0)
	}
}

// message returns the zero Message if there is none.
func (t *tables) message(id int64) store.Message {
	m, _ := t.messages.get(id)
	return m
}

func (t *tables) Message(id int64) (store.Message, error) {
	if m, found := t.messages.get(id); found {
		return m, nil
	}
	return store.Message{}, store.ErrNotFound
}

func (t *tables) Messages(q store.MessageQuery) ([]store.Message, error) {
	var found []store.Message
	for _, id := range t.messages.ids.after(q.After) {
		if m := t.message(id); matches(q.Process, m.Process) && matches(q.Fate, m.Fate) {
			if q.WithoutBodies {
				m.Body = nil
			}
			if found = append(found, m); len(found) == q.Limit {
				break
			}
		}
	}
	return found, nil
}

func (t *tables) NextHeld(process, key, operation string, after int64) (store.Message, error) {
	if later := t.held[mailbox{process, key, operation}].after(after); len(later) > 0 {
		return t.message(later[0]), nil
	}
	return store.Message{}, nil
}

func (t *tables) CountHeld(process, operation string) (int, error) {
	return t.heldCounts[name{process, operation}], nil
}

func (t *tables) NextExpiry() (store.Message, error) { return t.message(t.expiries.first()), nil }

func (t *tables) Original(process, identity string) (store.Message, error) {
	return t.message(t.originals[name{process, identity}].last()), nil
}
