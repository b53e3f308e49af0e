package interp

import (
	"errors"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/scopes"
)

// offer is the oldest held message that a listener would take.
type offer struct {
	message  *Message
	listener *frame
}

func (o offer) Before(other offer) bool { return o.message.ID < other.message.ID }

// deliver works towards giving the oldest held message to the activity that waits for it, and reports whether it did anything.
func (s *Step) deliver() bool {
	in := s.in
	if in.starter != nil && s.deliverStarter() {
		return true
	}
	if in.mailKept = false; len(in.mailbox.unchecked) > 0 {
		s.askForMail()
		return true
	}
	if len(s.offers) == 0 {
		return false
	}
	m, f := s.offers[0].message, s.offers[0].listener
	listeners := in.listenersFor(m.mail())
	switch {
	case f.gone:
	case s.consumed[m.ID] || !slices.Contains(listeners, f):
		in.recheck(f)
	case len(in.agenda) > 0 && in.agenda[0].due.Time.Before(m.Arrived) && !in.agenda[0].due.Time.After(in.now):
		s.ring()
		return true
	case !s.take(listeners, m):
		return true
	default:
		if s.consumed == nil {
			s.consumed = map[int64]bool{}
		}
		s.consumed[m.ID] = true
		s.Consumed = append(s.Consumed, m.ID)
		if !f.gone {
			in.recheck(f)
		}
	}
	s.offers.Pop()
	return true
}

func (m *Message) mail() Mail { return Mail{m.Operation, m.Keys, m.Addressed} }

// HasConsumed reports whether the step has taken a held message.
func (s *Step) HasConsumed(message int64) bool { return s.consumed[message] }

func (s *Step) deliverStarter() bool {
	m := s.in.starter
	var listeners []*frame
	s.in.root.walk(func(f *frame) bool {
		if f.job == listening && f.inbound().CreateInstance && f.inbound().Operation.Name == m.Operation {
			listeners = append(listeners, f)
		}
		return true
	})
	if listeners == nil {
		unborn := s.in.unborn
		s.enableWaitingEventHandlers()
		return unborn
	}
	s.take(listeners, m)
	return true
}

// askForMail asks about every listener that may have a message held for it.
func (s *Step) askForMail() {
	in := s.in
	listeners := in.mailbox.unchecked
	in.mailbox.unchecked = nil
	slices.SortFunc(listeners, byID)
	question := &Question{}
	s.asked = s.asked[:0]
	for i, f := range listeners {
		if f.listed = false; f.gone {
			continue
		}
		required, uninitiated := f.requiredKeys()
		// An event handler lasts, so it may wait for its set to be initiated.
		if uninitiated != nil && f.parent.scopeDef() == nil {
			in.mailbox.unchecked = listeners[i+1:]
			for _, asked := range s.asked {
				in.recheck(asked)
			}
			s.failListener(f, notInitiated(uninitiated))
			return
		}
		if selector := in.selector(f, required); uninitiated == nil && len(selector.Under) > 0 {
			question.Selectors = append(question.Selectors, selector)
			s.asked = append(s.asked, f)
		} else {
			in.checked(f)
		}
	}
	if len(s.asked) > 0 {
		s.Question = question
		// A yield would waste these answers, so leave room to use them.
		s.budget += 8 * (len(s.asked) - 1)
	}
}

// Offer answers a question about Selectors, with a message or nil for each, and goes on with the step.
func (s *Step) Offer(messages []*Message) {
	for i, f := range s.asked {
		if messages[i] == nil {
			s.in.checked(f)
		} else {
			s.offers.Push(offer{messages[i], f})
		}
	}
	s.run()
}

func (in *Instance) checked(f *frame) {
	f.phase = running
	in.touch(f)
}

// returnOffers leaves the offers that the step did not get to for a later step to ask for again.
func (s *Step) returnOffers() {
	for _, o := range s.offers {
		if !o.listener.gone {
			s.in.recheck(o.listener)
		}
	}
}

// take gives a message to the first of the listeners that would take it. It returns false if it had to ask something first.
func (s *Step) take(listeners []*frame, m *Message) bool {
	f := listeners[0]
	inbound, owner := f.inbound(), f.parent
	var err error
	if len(listeners) > 1 {
		err = expr.Faultf(expr.AmbiguousReceive, "%d activities are waiting that would each take this %s", len(listeners), m.Operation)
	} else if err = s.mayInitiate(inbound.Own, m); err == nil {
		err = s.correlate(f.scope, inbound.Correlations, m.Body, m.Keys)
	}
	if errors.Is(err, errAsked) {
		return false
	}
	if m == s.in.starter {
		s.in.starter = nil
		s.enableWaitingEventHandlers()
	}
	s.record(owner.activity, Entry{Kind: EntryReceived, Text: m.Operation, Value: m.Body})
	def := owner.scopeDef()
	switch {
	case err != nil:
	case def != nil:
		event := s.spawnEvent(owner, def.OnEvents[f.index].Do)
		if err = s.correlate(event.own, inbound.Own, m.Body, m.Keys); err == nil {
			err = receive(event.own, inbound, m)
		}
		if err != nil {
			s.remove(event)
		}
	default:
		if err = receive(f.scope, inbound, m); err == nil {
			s.choose(owner, f.index)
		}
	}
	if err != nil {
		if inbound.Operation.Request {
			s.reply(owner.activity, Reply{Message: m.ID, Operation: m.Operation, Fault: raisedFrom(err).fault})
		}
		s.failListener(f, err)
	}
	return true
}

func receive(scope *scopes.Scope, inbound *dsl.Inbound, m *Message) error {
	body, replyTo, err := inbound.Operation.Input.Incoming(m.Body)
	if err != nil {
		return err
	}
	request := scopes.Request{Operation: m.Operation, Exchange: inbound.Exchange, Message: m.ID}
	if inbound.Operation.Request && !scope.OpenRequest(request) {
		return expr.Faultf(expr.ConflictingRequest, "an earlier request to %s has not been answered", m.Operation)
	}
	if err := store(scope, inbound.Into, body, inbound.Operation.Input); err != nil {
		if inbound.Operation.Request {
			scope.FindRequest(m.Operation, inbound.Exchange).CloseRequest(m.Operation, inbound.Exchange)
		}
		return err
	}
	takeReplyTo(scope, inbound.Operation, replyTo)
	return nil
}
