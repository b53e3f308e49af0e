package server

import (
	"net/http"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/server/api"
)

var fates = []segno.Fate{segno.Consumed, segno.Held, segno.Dead, segno.Refused, segno.Ignored}

// messagesPerRead is small, as each message may be as large as the limit.
const messagesPerRead = 10

func (q query) messageFilter() (segno.MessageFilter, error) {
	limit, _, err := q.page(1)
	if err != nil {
		return segno.MessageFilter{}, err
	}
	fate, err := choice(q, "fate", fates)
	return segno.MessageFilter{Process: q["process"], Fate: fate, After: q["after"], Limit: limit}, err
}

// listMessages ends a page early once its bodies are together as large as one message may be.
func (s *server) listMessages(x *exchange) error {
	filter, err := x.query.messageFilter()
	if err != nil {
		return err
	}
	limit := filter.Limit
	filter.Limit = messagesPerRead
	page, room := api.Messages{Messages: []api.Message{}}, s.config.Limits.MessageBytes
	for {
		found, err := s.engine.Messages(x.request.Context(), filter)
		if err != nil {
			return err
		}
		for _, m := range found {
			if len(page.Messages) == limit || room <= 0 {
				page.Next = filter.After
				return x.json(http.StatusOK, page)
			}
			message := messageOf(m)
			page.Messages, filter.After, room = append(page.Messages, message), m.ID, room-len(message.Body)
		}
		if len(found) < filter.Limit {
			return x.json(http.StatusOK, page)
		}
	}
}

func (s *server) showMessage(x *exchange) error {
	m, err := s.engine.Message(x.request.Context(), x.request.PathValue("id"))
	if err != nil {
		return err
	}
	return x.json(http.StatusOK, messageOf(m))
}

func (s *server) resend(x *exchange) error {
	receipt, err := s.engine.Resend(x.request.Context(), x.request.PathValue("id"))
	if err != nil {
		return err
	}
	return x.accepted(receipt)
}

func messageOf(m segno.Message) api.Message {
	message := api.Message{
		ID: m.ID, Process: m.Process, Operation: m.Operation, Body: expr.JSON(m.Body.Raw()),
		Arrived: m.Arrived.UTC(), Fate: string(m.Fate), Since: m.Since.UTC(), Instance: nullable(m.Instance), Original: m.Original, Outbound: m.Outbound,
	}
	if m.Reason != nil {
		message.Fault, message.Reason = m.Reason.Name, m.Reason.Message
	}
	return message
}
