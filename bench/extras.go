package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/segno/segno"
	"github.com/segno/segno/server"
)

func onEmptyStore(w workload) subject { return subject{"segno", "sqlite", "empty-store-" + w.name, 64} }
func onFullStore(w workload) subject  { return subject{"segno", "sqlite", "full-store-" + w.name, 64} }

func extraTrials() (trials []trial) {
	for _, w := range workloads {
		measure := func(ctx context.Context, l *lab, e *segnoEngine) (figures, error) {
			return l.measure(ctx, w.loop(e, 64))
		}
		trials = append(trials, trial{onFullStore(w), func(ctx context.Context, l *lab) (figures, error) {
			if err := l.fill(ctx); err != nil {
				return figures{}, err
			}
			e, err := openSegno(ctx, "sqlite", l.full, nil)
			if err != nil {
				return figures{}, err
			}
			f, err := measure(ctx, l, e)
			return f, errors.Join(err, e.close())
		}}, segnoTrial(onEmptyStore(w), measure))
	}
	return append(trials,
		segnoTrial(subject{"segno", "sqlite", "http-request", 64}, measureRequests),
		partsTrial("step", "steps", 1000, func() string { return "<order/>" }),
		partsTrial("step-1mb", "steps", 1000, largeOrder),
		partsTrial("xpath-1mb", "search", 10, largeOrder),
		trial{subject{"segno", "sqlite", "timers", 1}, measureTimers},
	)
}

func segnoTrial(s subject, measure func(context.Context, *lab, *segnoEngine) (figures, error)) trial {
	return trial{s, func(ctx context.Context, l *lab) (figures, error) {
		e, err := openSegno(ctx, s.Store, l.freshFile(), nil)
		if err != nil {
			return figures{}, err
		}
		f, err := measure(ctx, l, e)
		return f, errors.Join(err, e.close())
	}}
}

// fill makes the full store, once. Each of its instances has made a call, holds a key and waits for a message.
func (l *lab) fill(ctx context.Context) error {
	if l.full != "" {
		return nil
	}
	path := l.freshFile()
	e, err := openSegno(ctx, "sqlite", path, nil)
	if err != nil {
		return err
	}
	if err = errors.Join(e.startMany(ctx, l.stored, "callback", func() any { return nextNumber() }), e.close()); err == nil {
		l.full = path
	}
	return err
}

// startMany returns once all of the instances wait.
func (e *segnoEngine) startMany(ctx context.Context, count int, process string, input func() any) error {
	var started atomic.Int64
	var clients errgroup.Group
	for range 64 {
		clients.Go(func() (err error) {
			for err == nil && started.Add(1) <= int64(count) {
				_, err = e.Start(ctx, process, input())
			}
			return err
		})
	}
	if err := clients.Wait(); err != nil {
		return err
	}
	_, err := e.Settle(ctx)
	return err
}

// measureRequests has each request start an instance, which replies and ends.
func measureRequests(ctx context.Context, l *lab, e *segnoEngine) (figures, error) {
	api := httptest.NewServer(server.New(e.Engine, server.Config{Loopback: true, Logger: errorsOnly}))
	defer api.Close()
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}
	return l.measure(ctx, loop{clients: 64, commits: &e.meter.commits, do: func(ctx context.Context, n int) error {
		sent := strconv.Itoa(n)
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, api.URL+"/v1/processes/echo/operations/ask", strings.NewReader(sent))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		reply, err := io.ReadAll(response.Body)
		if err == nil && (response.StatusCode != http.StatusOK || strings.TrimSpace(string(reply)) != sent) {
			err = fmt.Errorf("the answer to %s is %s %s", sent, response.Status, reply)
		}
		return err
	}})
}

// partsTrial runs a process that does something so many times, and counts them in its output. The figures are those of one time.
func partsTrial(name, process string, parts int, xml func() string) trial {
	return segnoTrial(subject{"segno", "memory", name, 1}, func(ctx context.Context, l *lab, e *segnoEngine) (figures, error) {
		input, err := segno.ParseValue([]byte(xml()))
		if err != nil {
			return figures{}, err
		}
		return l.measure(ctx, loop{clients: 1, parts: parts, do: func(ctx context.Context, _ int) error {
			got, err := outputOf(e.Run(ctx, process, input))
			return check(got, parts, err)
		}})
	})
}

func largeOrder() string {
	var xml strings.Builder
	for i := 0; xml.Len() < 1<<20; i++ {
		fmt.Fprintf(&xml, `<line number="%d"><sku>A-%[1]d</sku><quantity>%d</quantity><price>19.99</price></line>`, i, 1+i%9)
	}
	return "<order>" + xml.String() + "</order>"
}

// measureTimers sets timers for tomorrow, and puts the clock forward to just before then. The times are how late each one's step is committed.
func measureTimers(ctx context.Context, l *lab) (_ figures, err error) {
	var ahead atomic.Int64
	now := func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	e, err := openSegno(ctx, "sqlite", l.freshFile(), now)
	if err != nil {
		return figures{}, err
	}
	defer func() { err = errors.Join(err, e.close()) }()
	due := now().Add(24 * time.Hour)
	var late []time.Duration
	fired := make(chan struct{})
	e.meter.ended = func() {
		if late = append(late, now().Sub(due)); len(late) == l.timers {
			close(fired)
		}
	}
	if err := e.startMany(ctx, l.timers, "alarm", func() any { return due }); err != nil {
		return figures{}, err
	}
	stopProfile, err := l.profile()
	if err != nil {
		return figures{}, err
	}
	defer func() { err = errors.Join(err, stopProfile()) }()
	ahead.Store(int64(time.Until(due) - 100*time.Millisecond))
	if _, err := e.Settle(ctx); err != nil {
		return figures{}, err
	}
	select {
	case <-fired:
	case <-ctx.Done():
		return figures{}, ctx.Err()
	case <-time.After(10 * patience):
		return figures{}, errors.New("not all of the timers fired")
	}
	if late[0] < 0 {
		return figures{}, fmt.Errorf("a timer fired %s early", -late[0])
	}
	return figuresOf(float64(len(late))/late[len(late)-1].Seconds(), late), nil
}
