package main

import (
	"context"
	"errors"
	"strconv"

	"github.com/cschleiden/go-workflows/backend"
	"github.com/cschleiden/go-workflows/backend/monoprocess"
	"github.com/cschleiden/go-workflows/backend/sqlite"
	"github.com/cschleiden/go-workflows/client"
	"github.com/cschleiden/go-workflows/worker"
	"github.com/cschleiden/go-workflows/workflow"
)

// goWorkflows has the monoprocess backend, which wakes the worker where it would otherwise poll. Its SQLite syncs each commit by default.
type goWorkflows struct {
	backend backend.Backend
	client  *client.Client
	worker  *worker.Worker
	stop    context.CancelFunc
}

func openGoWorkflows(ctx context.Context, _, path string) (engine, error) {
	b := monoprocess.NewMonoprocessBackend(sqlite.NewSqliteBackend(path, sqlite.WithBackendOptions(backend.WithLogger(errorsOnly))))
	ctx, stop := context.WithCancel(ctx)
	e := goWorkflows{backend: b, client: client.New(b), worker: worker.New(b, nil), stop: stop}
	err := errors.Join(e.worker.RegisterWorkflow(goSaga5), e.worker.RegisterWorkflow(goCallback), e.worker.RegisterActivity(next), e.worker.Start(ctx))
	if err != nil {
		return nil, errors.Join(err, e.close())
	}
	return e, nil
}

func (e goWorkflows) close() error {
	e.stop()
	return errors.Join(e.worker.WaitForCompletion(), e.backend.Close())
}

func (e goWorkflows) saga5(ctx context.Context, n int) (int, error) {
	instance, err := e.client.CreateWorkflowInstance(ctx, client.WorkflowInstanceOptions{InstanceID: strconv.Itoa(n)}, goSaga5, n)
	if err != nil {
		return 0, err
	}
	return client.GetWorkflowResult[int](ctx, e.client, instance, patience)
}

func (e goWorkflows) callback(ctx context.Context, n int) (int, error) {
	instance, err := e.client.CreateWorkflowInstance(ctx, client.WorkflowInstanceOptions{InstanceID: strconv.Itoa(n)}, goCallback, n)
	if err != nil {
		return 0, err
	}
	if err := e.client.SignalWorkflow(ctx, instance.InstanceID, "pay", paymentFor(n)); err != nil {
		return 0, err
	}
	return client.GetWorkflowResult[int](ctx, e.client, instance, patience)
}

func goNext(ctx workflow.Context, n int) (int, error) {
	return workflow.ExecuteActivity[int](ctx, workflow.DefaultActivityOptions, next, n).Get(ctx)
}

func goSaga5(ctx workflow.Context, n int) (_ int, err error) {
	for i := 0; i < 5 && err == nil; i++ {
		n, err = goNext(ctx, n)
	}
	return n, err
}

func goCallback(ctx workflow.Context, n int) (int, error) {
	n, err := goNext(ctx, n)
	if err != nil {
		return 0, err
	}
	paid, _ := workflow.NewSignalChannel[payment](ctx, "pay").Receive(ctx)
	return goNext(ctx, n+paid.Amount)
}
