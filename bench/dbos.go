package main

import (
	"context"
	"database/sql"
	"errors"
	"strconv"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite" // DBOS links SQLite only if asked.
)

// dbosEngine runs workflows directly, which is faster than through a queue, and waits on their handles, which does not poll.
type dbosEngine struct{ dbos.Context }

func openDBOS(ctx context.Context, store, address string) (engine, error) {
	config := dbos.Config{AppName: "bench", ApplicationVersion: "1", Logger: errorsOnly}
	if store == "postgres" {
		config.DatabaseURL = address
	} else {
		// These are DBOS's own settings, but for two. It would not sync each commit, and its eight connections would sleep on one another's locks.
		db, err := sql.Open("sqlite", "file:"+address+
			"?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=foreign_keys(ON)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)")
		if err != nil {
			return nil, err
		}
		db.SetMaxOpenConns(1)
		config.SQLiteSystemDB = db
	}
	c, err := dbos.NewContext(ctx, config)
	if err != nil {
		return nil, err
	}
	dbos.RegisterWorkflow(c, dbosSaga5)
	dbos.RegisterWorkflow(c, dbosCallback)
	e := dbosEngine{c}
	if err := dbos.Launch(c); err != nil {
		return nil, errors.Join(err, e.close())
	}
	return e, nil
}

func (e dbosEngine) close() error { return dbos.Shutdown(e.Context, patience) }

func (e dbosEngine) saga5(_ context.Context, n int) (int, error) {
	handle, err := dbos.RunWorkflow(e.Context, dbosSaga5, n, dbos.WithWorkflowID(strconv.Itoa(n)))
	if err != nil {
		return 0, err
	}
	return handle.GetResult()
}

func (e dbosEngine) callback(_ context.Context, n int) (int, error) {
	handle, err := dbos.RunWorkflow(e.Context, dbosCallback, n, dbos.WithWorkflowID(strconv.Itoa(n)))
	if err != nil {
		return 0, err
	}
	if err := dbos.Send(e.Context, handle.GetWorkflowID(), paymentFor(n), "pay"); err != nil {
		return 0, err
	}
	return handle.GetResult()
}

func dbosNext(ctx dbos.Context, n int) (int, error) {
	return dbos.RunAsStep(ctx, func(ctx context.Context) (int, error) { return next(ctx, n) }, dbos.WithStepName("next"))
}

func dbosSaga5(ctx dbos.Context, n int) (_ int, err error) {
	for i := 0; i < 5 && err == nil; i++ {
		n, err = dbosNext(ctx, n)
	}
	return n, err
}

func dbosCallback(ctx dbos.Context, n int) (int, error) {
	n, err := dbosNext(ctx, n)
	if err != nil {
		return 0, err
	}
	paid, err := dbos.Recv[payment](ctx, "pay", patience)
	if err != nil {
		return 0, err
	}
	return dbosNext(ctx, n+paid.Amount)
}
