//go:build unix

package durability_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno/server/api"
	"github.com/segno/segno/store/postgres/pgtest"
)

const shortLease = "&lease=1s"

// cluster is servers on one PostgreSQL.
type cluster struct {
	t     testing.TB
	ctx   context.Context
	url   string
	nodes []*node
	// name, with a node's number after it, is the application_name of that node's connections.
	name string
	turn atomic.Int64
	// shunned is a node that the balancer has found to be silent.
	shunned atomic.Pointer[node]
}

// newCluster has a node for each folder. None is started.
func newCluster(t testing.TB, url string, folders ...string) *cluster {
	c := &cluster{t: t, url: url, name: rand.Text()}
	for i, folder := range folders {
		c.nodes = append(c.nodes, newNode(t, "--store", fmt.Sprint(url, "&application_name=", c.name, i), folder))
	}
	var cancel func()
	c.ctx, cancel = context.WithTimeout(t.Context(), time.Duration(scale(5, 30))*time.Minute)
	t.Cleanup(cancel)
	return c
}

// start starts all the nodes at once.
func (c *cluster) start() {
	for _, n := range c.nodes {
		n.launch()
	}
	for _, n := range c.nodes {
		select {
		case <-n.listening:
		case <-n.logged:
			c.t.Fatalf("a server did not start:\n%s", &n.log)
		}
	}
}

func (c *cluster) kill() {
	for _, n := range c.nodes {
		n.kill()
	}
}

func (c *cluster) await(what string, holds func() bool) {
	c.t.Helper()
	for ; !holds(); time.Sleep(5 * time.Millisecond) {
		c.mustBeInTime(what)
	}
}

func (c *cluster) mustBeInTime(what string) {
	c.t.Helper()
	if c.ctx.Err() != nil {
		c.kill()
		for i, n := range c.nodes {
			c.t.Logf("node %d:\n%s", i, &n.log)
		}
		c.t.Fatalf("it never happened that %s", what)
	}
}

// begin starts an instance through the first node, which may have lost its short lease meanwhile.
func (c *cluster) begin(process string) {
	c.t.Helper()
	var err error
	c.await("the node was available", func() bool {
		err = c.nodes[0].ask(c.ctx, "/v1/processes/"+process+"/instances", process, 0, new(any))
		return !errors.Is(err, errUnavailable)
	})
	must(c.t, err)
}

// balancer returns what looks like one node, and passes each request to the next that listens. If that is
// unavailable, or silent for two seconds, the request gets no answer.
func (c *cluster) balancer() *node {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body any
		if data, _ := io.ReadAll(r.Body); len(data) > 0 {
			body = json.RawMessage(data)
		}
		ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
		defer cancel()
		status, data, err := exchange(ctx, c.next()+r.URL.RequestURI(), r.Header.Get("Idempotency-Key"), body)
		if err != nil || status == http.StatusServiceUnavailable {
			time.Sleep(10 * time.Millisecond)
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(status)
		_, _ = w.Write(data)
	}))
	c.t.Cleanup(server.Close)
	return &node{t: c.t, url: server.URL}
}

// next returns the URL of the node whose turn it is, or "" if none listens.
func (c *cluster) next() (url string) {
	for i := 0; i < len(c.nodes) && url == ""; i++ {
		n := c.nodes[int(c.turn.Add(1))%len(c.nodes)]
		if n != c.shunned.Load() {
			n.mu.Lock()
			url = n.url
			n.mu.Unlock()
		}
	}
	return url
}

func (c *cluster) signal(i int, signal syscall.Signal) {
	must(c.t, c.nodes[i].process.Process.Signal(signal))
}

const restlessYAML = "segno: 1\nprocess: restless\ndo: [{while: 'true', do: [wait: 1ms]}]"

// pauseHoldingLocks stops a node again and again, until it is caught in a transaction that has locked a row.
// Each miss gives it a restless instance, so it never runs out of work.
func (c *cluster) pauseHoldingLocks(db *pgx.Conn, i int) {
	c.await("the node was caught with locks", func() bool {
		c.signal(i, syscall.SIGSTOP)
		// What it has sent may be its commit.
		time.Sleep(20 * time.Millisecond)
		caught := c.count(db, `select count(*) from pg_stat_activity
			where application_name = $1 and state = 'idle in transaction' and backend_xid is not null`, fmt.Sprint(c.name, i)) > 0
		if !caught {
			c.signal(i, syscall.SIGCONT)
			_ = c.nodes[i].ask(c.ctx, "/v1/processes/restless/instances", "", 0, new(any))
			time.Sleep(mathrand.N(5 * time.Millisecond))
		}
		return caught
	})
}

// endRestless terminates those instances through a node. A request that fails is made again.
func (c *cluster) endRestless(db *pgx.Conn, through *node) {
	c.await("the restless instances were terminated", func() bool {
		id := c.count(db, "select coalesce(min(id), 0) from instances where process = 'restless' and ended is null")
		if id != 0 {
			_ = through.ask(c.ctx, fmt.Sprint("/v1/instances/", id, "/terminate"), "", object{}, new(any))
		}
		return id == 0
	})
}

// awaitTwoLeft waits until a paused node has been fenced. To count is not enough, as a slow machine can cost another its lease too.
func (c *cluster) awaitTwoLeft(db *pgx.Conn) {
	c.t.Helper()
	var renewed time.Time
	must(c.t, db.QueryRow(c.ctx, "select now() + interval '1500ms'").Scan(&renewed))
	c.await("the store had only the two nodes that run", func() bool {
		return c.count(db, "select count(*) from nodes where not exists (select from nodes where slot is null or lease < $1)", renewed) == 2
	})
}

func (c *cluster) awaitAll(db *pgx.Conn) {
	c.t.Helper()
	c.await("the store had all the nodes", func() bool { return c.count(db, "select count(*) from nodes where slot is not null") == len(c.nodes) })
}

func (c *cluster) awaitCompleted(db *pgx.Conn, count int) {
	c.t.Helper()
	c.await(fmt.Sprint(count, " instances completed"), func() bool {
		return c.count(db, "select count(*) from instances where status = 'completed'") >= count
	})
}

func (c *cluster) count(db *pgx.Conn, sql string, args ...any) (count int) {
	c.t.Helper()
	must(c.t, db.QueryRow(c.t.Context(), sql, args...).Scan(&count))
	return count
}

func (c *cluster) connect() *pgx.Conn {
	return pgtest.Connect(c.t, c.url)
}

// outputs returns those of all the instances of a process, once they have ended.
func (c *cluster) outputs(process string) (outputs []string) {
	for after, n := "", c.nodes[0]; ; {
		var page api.Instances
		must(c.t, n.ask(c.ctx, "/v1/instances?limit=1000&process="+process+after, "", nil, &page))
		for _, listed := range page.Instances {
			var in api.Instance
			must(c.t, n.ask(c.ctx, "/v1/instances/"+listed.ID+"?wait=1m", "", nil, &in))
			outputs = append(outputs, strings.TrimSpace(string(in.Output)))
		}
		if after = "&after=" + page.Next; page.Next == "" {
			return outputs
		}
	}
}
