// Package api has the JSON bodies of Segno's HTTP API, for the server and its clients.
//
// Data from a process is a json.RawMessage, so that no digit is lost; XML in it is a JSON string.
package api

import "encoding/json"

// The headers that the API gives a meaning to.
const (
	// HeaderIdempotencyKey makes it safe to repeat a message or a start.
	HeaderIdempotencyKey = "Idempotency-Key"
	// HeaderMessage and HeaderInstance have the ids of a message and its instance, which a reply's body has no room for.
	HeaderMessage  = "Segno-Message"
	HeaderInstance = "Segno-Instance"
)

// The sizes of a page of any list.
const (
	DefaultLimit = 100
	MaxLimit     = 1000
)

// The names of errors.
const (
	BadRequest       = "badRequest"       // 400
	InvalidMessage   = "invalidMessage"   // 400, or 413 for its size
	Unauthorized     = "unauthorized"     // 401
	Forbidden        = "forbidden"        // 403
	NotFound         = "notFound"         // 404
	NoInstance       = "noInstance"       // 404
	MethodNotAllowed = "methodNotAllowed" // 405
	Duplicate        = "duplicate"        // 409
	NotAllowed       = "notAllowed"       // 409
	TooManyHeld      = "tooManyHeld"      // 429
	Internal         = "internal"         // 500
	Unavailable      = "unavailable"      // 503
	Timeout          = "timeout"          // 504
)

// Error is the body of every status from 400 up, but 422.
type Error struct {
	Name    string `json:"error"`
	Message string `json:"message"`
	// ID is that of a request that was accepted and has no reply yet. GET /v1/messages/{id}/reply waits for it.
	ID string `json:"id,omitempty"`
}

func (e *Error) Error() string { return e.Name + ": " + e.Message }

// Fault is the body of a 422: a reply that is a fault.
type Fault struct {
	Name    string          `json:"fault"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data"`
}

// Health is the body of a 200 from /healthz.
type Health struct {
	Status string `json:"status"`
}

// Index is the body of /.
type Index struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Links has paths, by what they are for.
	Links map[string]string `json:"links"`
}
