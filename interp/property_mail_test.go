package interp_test

import (
	"slices"
	"strings"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
)

const (
	instanceID = "1"
	// ownKey is the instance's key in the process's own set.
	ownKey = 1
)

// mail holds the messages and keys. It checks that each message is received once, that none lies waiting
// while an activity waits for it, that each request that is taken gets one reply, and that all keys are given back.
type mail struct {
	*generate.Case
	held    []*interp.Message
	starter *interp.Message
	// unreceived has the tokens of the messages that were consumed and not yet received, and unanswered the ids of such requests.
	unreceived map[int]bool
	unanswered map[int64]bool
	keys       map[correlation.Key]bool
	// foreign ends the keys that another instance holds.
	foreign string
}

func newMail(c *generate.Case) mail {
	m := mail{Case: c, unreceived: map[int]bool{}, unanswered: map[int64]bool{}, keys: map[correlation.Key]bool{}, foreign: "=none"}
	if c.Chance(30) {
		m.foreign = "=3"
	}
	return m
}

// first returns what starts the instance.
func (m *mail) first() (input expr.Value, starter *interp.Message) {
	starts := m.Process.Starts
	if len(starts) == 0 {
		return m.Message(ownKey), nil
	}
	m.starter = m.compose(interp.Wait{Operation: starts[m.IntN(len(starts))]}, generate.Start)
	m.consume(m.starter)
	return m.starter.Body, m.starter
}

func (m *mail) compose(wait interp.Wait, now time.Time) *interp.Message {
	body := m.Message(ownKey, wait.Keys...)
	message := &interp.Message{ID: int64(generate.Token(body)), Operation: wait.Operation, Body: body, Addressed: wait.ByAddress, Arrived: now}
	subject := correlation.Subject{Process: m.Compiled, Body: body, Time: now}
	message.Keys, _ = subject.Admit(m.Compiled.Operations[wait.Operation], wait.ByAddress)
	return message
}

// send holds a new message, and reports whether it is for the instance yet.
func (m *mail) send(in *interp.Instance, wait interp.Wait, now time.Time) (event interp.Mail, reaches bool) {
	message := m.compose(wait, now)
	// An activity that has no key yet may be out of reach but by address.
	message.Addressed = message.Addressed || wait.Activity != nil && !m.reaches(in, message)
	m.Notef("send %+v", *message)
	m.held = append(m.held, message)
	return mailOf(message), m.reaches(in, message)
}

func mailOf(m *interp.Message) interp.Mail {
	return interp.Mail{Operation: m.Operation, Keys: m.Keys, Addressed: m.Addressed}
}

func (m *mail) reaches(in *interp.Instance, message *interp.Message) bool {
	return message.Addressed || slices.ContainsFunc(message.Keys, in.Holds)
}

func (m *mail) answer(s *interp.Step) {
	if s.Question.Keys != nil {
		s.Taken(m.taken(s.Question.Keys))
		return
	}
	var offers []*interp.Message
	for _, selector := range s.Question.Selectors {
		offers = append(offers, m.oldest(s, selector))
	}
	s.Offer(offers)
}

func (m *mail) taken(keys []correlation.Key) []bool {
	taken := make([]bool, len(keys))
	for i, key := range keys {
		if taken[i] = strings.HasSuffix(string(key), m.foreign); taken[i] {
			m.Reach("a key that another instance holds")
		}
	}
	return taken
}

func (m *mail) oldest(s *interp.Step, selector correlation.Selector) *interp.Message {
	for _, message := range m.held {
		under := message.Keys
		if message.Addressed {
			under = []correlation.Key{correlation.Address(instanceID)}
		}
		found := slices.ContainsFunc(under, func(key correlation.Key) bool { return slices.Contains(selector.Under, key) })
		if found && message.Operation == selector.Operation && selector.Accepts(message.Keys) && !s.HasConsumed(message.ID) {
			return message
		}
	}
	return nil
}

func (m *mail) consume(message *interp.Message) {
	m.unreceived[generate.Token(message.Body)] = true
	if m.Compiled.Operations[message.Operation].Request {
		m.unanswered[message.ID] = true
	}
}

func (m *mail) observe(in *interp.Instance, effects interp.Effects) {
	for _, id := range effects.Consumed {
		i := slices.IndexFunc(m.held, func(message *interp.Message) bool { return message.ID == id })
		if i < 0 {
			m.Failf("the message %d was consumed, but is not held", id)
		}
		if i < len(m.held)-1 {
			m.Reach("a message that was held")
		}
		m.consume(m.held[i])
		m.held = slices.Delete(m.held, i, i+1)
	}
	for _, e := range effects.History {
		if e.Kind == interp.EntryReceived {
			settle(m.Case, m.unreceived, generate.Token(e.Value), "the message %d was received twice, or without being consumed")
		}
	}
	for _, reply := range effects.Replies {
		settle(m.Case, m.unanswered, reply.Message, "the message %d was answered twice, or is no request that was taken")
		if reply.Fault != nil {
			m.Reach("a request answered by a fault")
		}
	}
	m.observeKeys(in, effects)
	for _, message := range m.held {
		if in.Status() == interp.Waiting && m.reaches(in, message) && in.Awaits(mailOf(message)) {
			m.Failf("the message %d is held, though an activity waits for it", message.ID)
		}
	}
}

func settle[K comparable](c *generate.Case, owed map[K]bool, key K, otherwise string) {
	if !owed[key] {
		c.Failf(otherwise, key)
	}
	delete(owed, key)
}

func (m *mail) observeKeys(in *interp.Instance, effects interp.Effects) {
	for _, key := range effects.Claimed {
		m.keys[key] = true
	}
	for _, key := range effects.Released {
		delete(m.keys, key)
	}
	for key := range m.keys {
		if !in.Holds(key) || strings.HasSuffix(string(key), m.foreign) {
			m.Failf("the key %s is claimed, but is not the instance's", key)
		}
	}
	if held := in.Remains()["keys"]; held != len(m.keys) {
		m.Failf("the instance holds %d keys, and has claimed %v", held, m.keys)
	}
}

func (m *mail) finish() {
	if m.starter != nil {
		// The instance may have ended before its start activity ran.
		delete(m.unreceived, generate.Token(m.starter.Body))
	}
	if len(m.unreceived)+len(m.unanswered) > 0 {
		m.Failf("these messages were consumed and never received: %v; these requests were never answered: %v", m.unreceived, m.unanswered)
	}
}

func isScope(a *dsl.Activity) bool { return isKind[*dsl.Scope](a) }
