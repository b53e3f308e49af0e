//go:build unix

package durability_test

import (
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno/store/postgres/pgtest"
)

// clusterStorm is a storm on three nodes behind a balancer.
type clusterStorm struct {
	*cluster
	storm  *storm
	random *rand.Rand
	orders []order
	sent   chan error
}

func startClusterStorm(t *testing.T, url string, orders int) *clusterStorm {
	c := &clusterStorm{random: rand.New(rand.NewPCG(*seed, 0)), sent: make(chan error, 1)}
	c.orders = newOrders(c.random, orders)
	s := &storm{ledger: newLedger(c.orders), progress: make(chan struct{}, 100*orders), fates: map[string]string{}}
	partners := httptest.NewServer(s)
	t.Cleanup(partners.Close)
	folder := writeFolder(t, map[string]string{
		"order.yaml":    orderYAML,
		"bindings.yaml": fmt.Sprintf("partners: {stock: {http: %q}, bank: {http: %[1]q}}", partners.URL),
	})
	c.cluster, c.storm = newCluster(t, url+shortLease, folder, folder, folder), s
	s.node, s.ctx = c.balancer(), c.ctx
	c.start()
	go func() { c.sent <- inParallel(orders, 16, func(i int) error { return s.play(c.orders[i]) }) }()
	return c
}

// pass lets so much of the work be done that it outlasts so many such turns. Each order ticks five times at least.
func (c *clusterStorm) pass(turn, turns int) {
	share := 5 * len(c.orders) / (turns + 1)
	ticks := turn*share + share/2 + c.random.IntN(share/2)
	c.await("the work went on", func() bool { return len(c.storm.progress) >= ticks })
}

func (c *clusterStorm) finish(db *pgx.Conn) {
	c.await("all was sent", func() bool { return len(c.sent) > 0 })
	must(c.t, <-c.sent)
	c.awaitCompleted(db, len(c.orders))
}

func (c *clusterStorm) check(t *testing.T) {
	c.storm.node = c.nodes[0]
	c.storm.ledger.check(t)
	c.storm.checkInstances(c.orders)
	c.storm.checkMessages(len(c.orders))
	c.kill()
	t.Logf("%d orders: %d requests were cut off, and %d calls made again", len(c.orders), c.storm.cutOff.Load(), c.storm.ledger.repeats)
}

func TestClusterLosesNothingWhenNodesAreKilled(t *testing.T) {
	t.Parallel()
	c, kills := startClusterStorm(t, pgtest.URL(t), scale(200, 4000)), scale(12, 240)
	for kill := range kills {
		c.pass(kill, kills)
		// Now and then two die, or all three.
		victims := c.random.Perm(3)[:1+max(0, c.random.IntN(8)-5)]
		for _, i := range victims {
			c.nodes[i].kill()
		}
		for _, i := range victims {
			c.nodes[i].start()
		}
	}
	c.finish(c.connect())
	c.check(t)
	want(t, "requests were cut off", c.storm.cutOff.Load() > 0, true)
}

func TestClusterIsNotChangedByANodeThatWasPaused(t *testing.T) {
	t.Parallel()
	c, pauses := startClusterStorm(t, pgtest.URL(t), scale(200, 4000)), scale(2, 30)
	db, paused := c.connect(), 0
	for pause := range pauses {
		// The pauses come early, as it takes work to catch a node with locks.
		c.pass(pause, 2*pauses)
		if paused = c.random.IntN(3); (pauses-pause)%2 == 1 {
			c.pauseHoldingLocks(db, paused)
		} else {
			c.signal(paused, syscall.SIGSTOP)
		}
		c.awaitMembers(db, 2)
		if c.shunned.Store(c.nodes[paused]); pause < pauses-1 {
			c.signal(paused, syscall.SIGCONT)
			c.awaitMembers(db, 3)
			c.shunned.Store(nil)
		}
	}

	// The last time, the others finish all the work, and the node returns with its transaction, calls and requests.
	c.finish(db)
	before := contents(t, db)
	c.signal(paused, syscall.SIGCONT)
	c.awaitMembers(db, 3)
	c.check(t)
	want(t, "the store since the node returned", contents(t, db), before)
	want(t, "the node logged that it was fenced", strings.Contains(c.nodes[paused].log.String(), "lease ran out"), true)
}

// contents returns a digest of each table that has the work.
func contents(t *testing.T, db *pgx.Conn) map[string]string {
	digests := map[string]string{}
	for _, table := range []string{"instances", "appendices", "history", "keys", "messages", "held", "identities", "offers"} {
		var digest string
		must(t, db.QueryRow(t.Context(), "select md5(coalesce(string_agg(md5(r::text), '' order by md5(r::text)), '')) from "+table+" r").Scan(&digest))
		digests[table] = digest
	}
	return digests
}

func TestClusterLosesNothingWhenPostgreSQLRestarts(t *testing.T) {
	t.Parallel()
	server := pgtest.Own(t)
	c, restarts := startClusterStorm(t, server.URL(), scale(150, 3000)), scale(3, 40)
	for restart := range restarts {
		c.pass(restart, restarts)
		must(t, []func() error{server.Crash, server.Stop}[restart%2]())
		if restart%3 == 2 {
			// It is down for longer than the lease.
			time.Sleep(1200 * time.Millisecond)
		}
		must(t, server.Start())
	}
	db := c.connect()
	c.finish(db)
	c.await("the first node was healthy", func() bool { return c.nodes[0].ask(c.ctx, "/v1/instances?limit=1", "", nil, new(any)) == nil })
	c.check(t)
	want(t, "requests were cut off", c.storm.cutOff.Load() > 0, true)
	password, _, _ := strings.Cut(strings.TrimPrefix(server.URL(), "postgres://segno:"), "@")
	for _, n := range c.nodes {
		want(t, "the password is in a log", strings.Contains(n.log.String(), password), false)
	}
}
