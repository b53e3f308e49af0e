package webhook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

type handler struct {
	*Verifier
	sink partner.Sink
	log  *slog.Logger
	// warned is the minute of the last warning about a stranger, who must not be able to fill the log.
	warned atomic.Int64
}

// Handler gives the sink each request that is well signed, and answers 202 once it is committed.
func (v *Verifier) Handler(sink partner.Sink, log *slog.Logger) http.Handler {
	return &handler{Verifier: v, sink: sink, log: log}
}

// refusal is an answer other than 202, in the form of the HTTP API's errors.
type refusal struct {
	status  int
	Name    string `json:"error"`
	Message string `json:"message"`
}

// receipt is the body of a 202, as the HTTP API has it.
type receipt struct {
	Message  *string `json:"message"`
	Instance *string `json:"instance"`
	Fate     string  `json:"fate"`
}

func nullable(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// statuses has the HTTP API's status for each reason to refuse a message.
var statuses = map[string]int{"invalidMessage": http.StatusBadRequest, "noInstance": http.StatusNotFound, "duplicate": http.StatusConflict}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var taken partner.Receipt
	e, refused := h.admit(w, r)
	if refused == nil {
		taken, refused = h.deliver(w, r, e)
	} else if minute := time.Now().Unix() / 60; h.warned.Swap(minute) != minute {
		h.log.Warn("a webhook's request is refused (logged once a minute at most)", "reason", refused.Message)
	}
	status, answer := http.StatusAccepted, any(receipt{nullable(taken.Message), nullable(taken.Instance), taken.Fate})
	if refused != nil {
		status, answer = refused.status, refused
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // it fails only if nobody is left to tell
}

// admit returns the event, if it is the sender's.
func (h *handler) admit(w http.ResponseWriter, r *http.Request) (*event, *refusal) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return nil, &refusal{http.StatusMethodNotAllowed, "methodNotAllowed", "a webhook takes POST only"}
	}
	limit := int64(h.sink.MessageLimit())
	tooLarge := &refusal{http.StatusRequestEntityTooLarge, "invalidMessage", fmt.Sprintf("the body is larger than the limit of %d bytes", limit)}
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	c, err := h.claim(r.Header, time.Now())
	if err != nil {
		return nil, &refusal{http.StatusUnauthorized, "unauthorized", err.Error()}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	switch _, past := errors.AsType[*http.MaxBytesError](err); {
	case past:
		return nil, tooLarge
	case err != nil:
		return nil, &refusal{http.StatusBadRequest, "invalidMessage", "the body did not arrive whole"}
	case !h.signed(c, body):
		return nil, &refusal{http.StatusUnauthorized, "unauthorized", "the signature is wrong: the secret differs, or the body was changed on its way"}
	}
	e := h.scheme.open(r.Header, c, body)
	if e.unreadable != nil {
		// Escaping can make text six times its size, and it must still fit.
		e.value = strings.ToValidUTF8(string(body[:min(len(body), h.sink.MessageLimit()/8)]), "\uFFFD")
	}
	return &e, nil
}

func (h *handler) deliver(w http.ResponseWriter, r *http.Request, e *event) (partner.Receipt, *refusal) {
	if e.ping {
		h.log.Info("a webhook is pinged")
		return partner.Receipt{Fate: "ignored"}, nil
	}
	taken, err := h.sink.Deliver(r.Context(), partner.Delivery{Body: e.value, Key: e.id, Unreadable: e.unreadable})
	if err == nil {
		return taken, nil
	}
	if fault, refused := errors.AsType[*expr.Fault](err); refused {
		h.log.Warn("a webhook's message is refused", "reason", fault.Error())
		return taken, &refusal{cmp.Or(statuses[fault.Name], http.StatusBadRequest), fault.Name, fault.Message}
	}
	h.log.Warn("cannot store a webhook's message; its sender is told to try again", "error", err)
	w.Header().Set("Retry-After", "1")
	if errors.Is(err, partner.ErrTooManyHeld) {
		return taken, &refusal{http.StatusTooManyRequests, "tooManyHeld", err.Error()}
	}
	return taken, &refusal{http.StatusServiceUnavailable, "unavailable", "the message may not have been stored; it is safe to send it again"}
}
