// Embed is a shop that runs its orders on an embedded engine, with Go functions as the partners.
//
//	go run ./samples/embed
package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/segno/segno"
	"github.com/segno/segno/store/memory"
)

//go:embed order.yaml
var files embed.FS

// Order is the message that starts the process. Money is a json.Number, which keeps it exact.
type Order struct {
	Item  Item        `json:"item"`
	Price json.Number `json:"price"`
	Card  string      `json:"card"`
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	process, err := segno.LoadFS(files, "order.yaml")
	if err != nil {
		return err
	}
	stock := NewStock(map[string]int{"mug": 5})
	engine, err := segno.New(segno.Config{
		Processes: []*segno.Process{process},
		Store:     memory.New(),
		Partners: segno.Partners{
			"stock.reserve":   segno.Func(stock.Reserve),
			"stock.release":   segno.Func(stock.Release),
			"payments.charge": segno.Func(charge),
		},
	})
	if err != nil {
		return err
	}
	defer engine.Close()

	for _, order := range []Order{
		{Item: Item{SKU: "mug", Quantity: 3}, Price: "19.99", Card: "good"},
		{Item: Item{SKU: "mug", Quantity: 2}, Price: "19.99", Card: "expired"},
		{Item: Item{SKU: "mug", Quantity: 4}, Price: "19.99", Card: "good"},
	} {
		outcome, err := place(ctx, engine, order)
		if err != nil {
			return err
		}
		fmt.Printf("%d × %s: %s; %d in stock\n", order.Item.Quantity, order.Item.SKU, outcome, stock.Left(order.Item.SKU))
	}
	return nil
}

// place says how an order went. A fault is an outcome to tell the buyer of; any other error is the shop's problem.
func place(ctx context.Context, engine *segno.Engine, order Order) (string, error) {
	answer, err := engine.Request(ctx, "order", "place", order)
	var fault *segno.Fault
	if errors.As(err, &fault) {
		return fmt.Sprintf("%s (%s)", fault.Name, fault.Message), nil
	}
	if err != nil {
		return "", err
	}
	var receipt Receipt
	if err := answer.Decode(&receipt); err != nil {
		return "", err
	}
	return "paid " + receipt.Amount.String(), nil
}
