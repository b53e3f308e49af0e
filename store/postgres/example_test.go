package postgres_test

import (
	"context"
	"fmt"
	"log"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/segno/segno"
	"github.com/segno/segno/store/postgres"
)

// An order's row and its workflow are committed together, or not at all.
func ExampleStore_Tx() {
	if err := placeOrder(context.Background(), "postgres://shop@db.example.com/shop", "A-1"); err != nil {
		log.Print(err)
	}
}

func placeOrder(ctx context.Context, url, order string) error {
	process, err := segno.Load("order.yaml")
	if err != nil {
		return err
	}
	db, err := postgres.Open(ctx, url)
	if err != nil {
		return err
	}
	defer db.Close()
	engine, err := segno.New(segno.Config{Store: db, Processes: []*segno.Process{process}})
	if err != nil {
		return err
	}
	defer engine.Close()
	pool, err := pgxpool.New(ctx, url)
	if err != nil {
		return err
	}
	defer pool.Close()

	var id string
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) (err error) {
		if id, err = engine.Start(ctx, "order", order, segno.In(db.Tx(tx))); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, "insert into orders (id, workflow) values ($1, $2)", order, id)
		return err
	})
	if err != nil {
		return err
	}
	instance, err := engine.Wait(ctx, id)
	if err != nil {
		return err
	}
	fmt.Println(instance.Status, instance.Output)
	return nil
}
