package webhook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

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

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, refused := h.admit(w, r)
	if refused == nil {
		refused = h.deliver(w, r, body)
	} else if minute := time.Now().Unix() / 60; h.warned.Swap(minute) != minute {
		h.log.Warn("a webhook's request is refused (logged once a minute at most)", "reason", refused.Message)
	}
	status, answer := http.StatusAccepted, any(struct{}{})
	if refused != nil {
		status, answer = refused.status, refused
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // it fails only if nobody is left to tell
}

// admit returns the body, if it is the sender's.
func (h *handler) admit(w http.ResponseWriter, r *http.Request) ([]byte, *refusal) {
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
	return body, nil
}

func (h *handler) deliver(w http.ResponseWriter, r *http.Request, body []byte) *refusal {
	e := h.scheme.open(r.Header, body)
	if e.ping {
		h.log.Info("a webhook is pinged")
		return nil
	}
	if e.unreadable != nil {
		// Escaping can make text six times its size, and it must still fit.
		e.value = strings.ToValidUTF8(string(body[:min(len(body), h.sink.MessageLimit()/8)]), "\uFFFD")
	}
	// The sender could only send the same again, so a refusal is kept for an operator.
	err := h.sink.Deliver(r.Context(), partner.Delivery{Body: e.value, Key: e.id, KeepRefused: true, Unreadable: e.unreadable})
	if err == nil {
		return nil
	}
	h.log.Warn("cannot store a webhook's message; its sender is told to try again", "error", err)
	w.Header().Set("Retry-After", "1")
	return &refusal{http.StatusServiceUnavailable, "unavailable", "the message may not have been stored; it is safe to send it again"}
}
