package main

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/segno/segno"
)

// Item is so many of one product.
type Item struct {
	SKU      string `json:"sku"`
	Quantity int    `json:"quantity"`
}

// Stock is the partner stock. The engine may call it for many orders at once, and may repeat a call.
type Stock struct {
	mu   sync.Mutex
	left map[string]int
	// done has the idempotency keys of the calls that have taken effect.
	done map[string]bool
}

// NewStock returns a stock with so many of each product.
func NewStock(left map[string]int) *Stock { return &Stock{left: left, done: map[string]bool{}} }

// Reserve takes an item out of stock.
func (s *Stock) Reserve(ctx context.Context, item Item) (any, error) {
	return nil, s.add(segno.CallOf(ctx).Key, item.SKU, -item.Quantity)
}

// Release puts an item back.
func (s *Stock) Release(ctx context.Context, item Item) (any, error) {
	return nil, s.add(segno.CallOf(ctx).Key, item.SKU, item.Quantity)
}

func (s *Stock) add(key, sku string, quantity int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.done[key] {
		return nil
	}
	if s.left[sku]+quantity < 0 {
		return &segno.Fault{Name: "outOfStock", Message: fmt.Sprintf("only %d left", s.left[sku])}
	}
	s.left[sku] += quantity
	s.done[key] = true
	return nil
}

// Left returns how many of a product are in stock.
func (s *Stock) Left(sku string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.left[sku]
}

// Payment is what the process sends to payments.charge.
type Payment struct {
	Card   string      `json:"card"`
	Amount json.Number `json:"amount"`
}

// Receipt is what it gets back.
type Receipt struct {
	Amount json.Number `json:"amount"`
}

func charge(_ context.Context, payment Payment) (Receipt, error) {
	if payment.Card == "expired" {
		return Receipt{}, &segno.Fault{Name: "declined", Message: "the card has expired"}
	}
	return Receipt{Amount: payment.Amount}, nil
}
