package main

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"time"
)

// event has the shape of one of Stripe's.
type event struct {
	ID   string            `json:"id"`
	Type string            `json:"type"`
	Data map[string]charge `json:"data"`
}

func newEvent(c charge) event {
	return event{ID: "evt_" + rand.Text(), Type: "charge." + c.Status, Data: map[string]charge{"object": c}}
}

type webhooks struct{ url, secret string }

var client = &http.Client{Timeout: 10 * time.Second}

// deliver sends an event until it is acknowledged, and gives up after five attempts.
func (w webhooks) deliver(e event) {
	for attempt := range 5 {
		time.Sleep(time.Duration(attempt) * time.Second)
		err := w.send(e)
		if err == nil {
			log.Printf("webhook %s %s: delivered", e.Type, e.ID)
			return
		}
		log.Printf("webhook %s %s: %v", e.Type, e.ID, err)
	}
}

// send signs as Stripe does: the HMAC of the time, a dot and the body.
func (w webhooks) send(e event) error {
	body, err := json.Marshal(e)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(http.MethodPost, w.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	now, mac := time.Now().Unix(), hmac.New(sha256.New, []byte(w.secret))
	fmt.Fprintf(mac, "%d.%s", now, body)
	request.Header.Set("Stripe-Signature", fmt.Sprintf("t=%d,v1=%x", now, mac.Sum(nil)))
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return errors.New(response.Status)
	}
	return nil
}
