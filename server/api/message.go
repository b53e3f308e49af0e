package api

import (
	"encoding/json"
	"time"
)

// Receipt is the body of a 202: a message is stored, or a dead one has been sent again.
type Receipt struct {
	Message string `json:"message"`
	// Instance is the one that took it or that it is held for, if there is one.
	Instance *string `json:"instance"`
	Fate     string  `json:"fate"`
}

// Message is a message and its fate. A start with an idempotency key is kept as one with no Operation,
// and a publication that nobody took as one with no Process.
type Message struct {
	ID        string          `json:"id"`
	Process   string          `json:"process"`
	Operation string          `json:"operation"`
	Body      json.RawMessage `json:"body"`
	Arrived   time.Time       `json:"arrived"`
	Fate      string          `json:"fate"`
	// Since is when it got its Fate.
	Since    time.Time `json:"since"`
	Instance *string   `json:"instance"`
	// Outbound is true of a send that Instance gave up. Operation is then PARTNER.OP.
	Outbound bool `json:"outbound,omitempty"`
	// Original is the message that it repeats, if it is ignored for that.
	Original string `json:"original,omitempty"`
	// Fault names why it is refused or dead, and Reason says it for people.
	Fault  string `json:"fault,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Messages is a page of messages, in the order of their arrival.
type Messages struct {
	Messages []Message `json:"messages"`
	// Next is the after of the next page, if there is one.
	Next string `json:"next,omitempty"`
}

// Publication is the body of the 202 for a published message.
type Publication struct {
	// Receipts has one for each process that has the operation, in the order of their names.
	Receipts []Copy `json:"receipts"`
	// Dead is the id of the dead message that is kept if none of them took or held it.
	Dead string `json:"dead,omitempty"`
}

// Copy is what became of a published message in one process.
type Copy struct {
	Process string `json:"process"`
	Receipt
	// Fault names why it is refused, or why the microflow that took it failed. Reason says it for people.
	Fault  string `json:"fault,omitempty"`
	Reason string `json:"reason,omitempty"`
}
