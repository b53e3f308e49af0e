package main

import (
	"crypto/subtle"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"sync"
)

type answer struct {
	status int
	body   any
	// lost has the caller get a 503 the first time, although the work is done.
	lost bool
	// then runs once the answer has been sent for the first time.
	then func()
}

func refusal(status int, reason string) answer {
	return answer{status: status, body: map[string]string{"error": reason}}
}

// action does what a request asks. id is the one in its path, if any.
type action func(id string, body []byte) answer

// api checks each request's key, and acts once for each Idempotency-Key.
type api struct {
	key string

	// mu lets in one request at a time, so a repeat that overlaps its original waits for that one's answer.
	mu   sync.Mutex
	done map[string]memory
}

type memory struct {
	request string
	answer  answer
}

func newAPI(key string, l *ledger) http.Handler {
	a, routes := &api{key: key, done: map[string]memory{}}, http.NewServeMux()
	routes.Handle("POST /charges", a.serve(l.charge))
	routes.Handle("GET /charges", a.serve(l.list))
	routes.Handle("GET /charges/{id}", a.serve(l.lookUp))
	routes.Handle("POST /charges/{id}/refunds", a.serve(l.refund))
	routes.Handle("POST /shipments", a.serve(ship))
	return routes
}

func (a *api) serve(act action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		given := a.answer(r, act)
		if given.lost {
			given.status, given.body = http.StatusServiceUnavailable, nil
		}
		log.Printf("%s %s: %d", r.Method, r.URL.EscapedPath(), given.status)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(given.status)
		if err := json.NewEncoder(w).Encode(given.body); err != nil {
			log.Print(err)
		}
		if given.then != nil {
			go given.then()
		}
	}
}

func (a *api) answer(r *http.Request, act action) answer {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+a.key)) != 1 {
		return refusal(http.StatusUnauthorized, "the key is missing or wrong")
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, 1<<20))
	if err != nil {
		return refusal(http.StatusBadRequest, err.Error())
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	key, request := r.Header.Get("Idempotency-Key"), r.URL.Path+" "+string(body)
	if key == "" || r.Method != http.MethodPost {
		return act(r.PathValue("id"), body)
	}
	if earlier, ok := a.done[key]; ok {
		if earlier.request != request {
			return refusal(http.StatusBadRequest, "this Idempotency-Key came with another request")
		}
		return earlier.answer
	}
	first := act(r.PathValue("id"), body)
	a.done[key] = memory{request, answer{status: first.status, body: first.body}}
	return first
}
