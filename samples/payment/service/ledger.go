package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

type charge struct {
	ID       string `json:"id"`
	Order    int    `json:"order"`
	Cents    int    `json:"cents"`
	Card     string `json:"card"`
	Status   string `json:"status"`
	Refunded bool   `json:"refunded"`
}

// ledger has the charges, oldest first. The api calls it for one request at a time.
type ledger struct {
	hooks   webhooks
	charges []charge
}

// charge answers that the charge is pending, and tells its outcome by webhook. The card picks what goes wrong.
func (l *ledger) charge(_ string, body []byte) answer {
	var c charge
	if err := json.Unmarshal(body, &c); err != nil || c.Cents < 1 {
		return refusal(http.StatusBadRequest, "a charge needs the order's number and a whole number of cents, 1 or more")
	}
	if c.Card == "declined" {
		return refusal(http.StatusPaymentRequired, "the card is declined")
	}
	c.ID, c.Status, c.Refunded = "ch_"+rand.Text(), "pending", false
	pending := answer{status: http.StatusCreated, body: c, lost: c.Card == "lost"}
	if c.Status = "succeeded"; c.Card == "failing" {
		c.Status = "failed"
	}
	l.charges = append(l.charges, c)

	event := newEvent(c)
	switch c.Card {
	case "early":
		l.hooks.deliver(event)
	case "twice":
		pending.then = func() { l.hooks.deliver(event); l.hooks.deliver(event) }
	default:
		pending.then = func() { time.Sleep(100 * time.Millisecond); l.hooks.deliver(event) }
	}
	return pending
}

func (l *ledger) list(string, []byte) answer {
	return answer{status: http.StatusOK, body: append([]charge{}, l.charges...)}
}

func (l *ledger) find(id string) *charge {
	if i := slices.IndexFunc(l.charges, func(c charge) bool { return c.ID == id }); i >= 0 {
		return &l.charges[i]
	}
	return nil
}

func (l *ledger) lookUp(id string, _ []byte) answer {
	if c := l.find(id); c != nil {
		return answer{status: http.StatusOK, body: *c}
	}
	return refusal(http.StatusNotFound, "there is no such charge")
}

func (l *ledger) refund(id string, _ []byte) answer {
	c := l.find(id)
	if c == nil || c.Status != "succeeded" || c.Refunded {
		return refusal(http.StatusConflict, "there is nothing to refund")
	}
	c.Refunded = true
	return answer{status: http.StatusCreated, body: *c}
}

// ship is the carrier, which goes everywhere but Antarctica.
func ship(_ string, body []byte) answer {
	var parcel struct {
		Order   int
		Country string
	}
	if err := json.Unmarshal(body, &parcel); err != nil {
		return refusal(http.StatusBadRequest, "a shipment needs the order's number and a country")
	}
	if parcel.Country == "AQ" {
		return refusal(http.StatusUnprocessableEntity, "nothing is delivered there")
	}
	return answer{status: http.StatusCreated, body: map[string]string{"tracking": fmt.Sprint("T-", parcel.Order)}}
}
