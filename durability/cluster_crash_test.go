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
	// sendRest lets the clients run to their end.
	sendRest func() error
}

func startClusterStorm(t *testing.T, url string, orders, turns int) *clusterStorm {
	c := &clusterStorm{random: rand.New(rand.NewPCG(*seed, 0))}
	c.orders = newOrders(c.random, orders)
	s := newOrderStorm(c.orders, turns)
	partners := httptest.NewServer(s)
	t.Cleanup(partners.Close)
	folder := writeFolder(t, map[string]string{
		"order.yaml":    orderYAML,
		"restless.yaml": restlessYAML,
		"bindings.yaml": fmt.Sprintf("partners: {stock: {http: %q}, bank: {http: %[1]q}}", partners.URL),
	})
	c.cluster, c.storm = newCluster(t, url+shortLease, folder, folder, folder), s
	s.node, s.ctx = c.balancer(), c.ctx
	c.start()
	c.sendRest = s.pace.drive(orders, func(i int) error { return s.play(c.orders[i]) })
	return c
}

// turn lets a share of the work be done, and has an upset fall in the middle of the rest.
func (c *clusterStorm) turn(upset func()) {
	c.t.Helper()
	defer c.storm.pace.turn(c.random)()
	c.mustBeInTime("the work went on")
	upset()
}

func (c *clusterStorm) finish(db *pgx.Conn) {
	err := c.sendRest()
	c.mustBeInTime("all was sent")
	must(c.t, err)
	want(c.t, "an upset fell in the middle of the work", c.storm.pace.catches > 0, true)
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
	kills := scale(12, 240)
	c := startClusterStorm(t, pgtest.URL(t), scale(200, 4000), kills)
	for range kills {
		// Now and then two die, or all three.
		victims := c.random.Perm(3)[:1+max(0, c.random.IntN(8)-5)]
		c.turn(func() {
			for _, i := range victims {
				c.nodes[i].kill()
			}
		})
		for _, i := range victims {
			c.nodes[i].start()
		}
	}
	c.finish(c.connect())
	c.check(t)
}

func TestClusterIsNotChangedByANodeThatWasPaused(t *testing.T) {
	t.Parallel()
	pauses := scale(2, 30)
	// The pauses come early, so that much work is left for the others.
	c := startClusterStorm(t, pgtest.URL(t), scale(200, 4000), 2*pauses)
	db, paused := c.connect(), 0
	for pause := range pauses {
		paused = c.random.IntN(3)
		c.turn(func() {
			if (pauses-pause)%2 == 1 {
				c.pauseHoldingLocks(db, paused)
			} else {
				c.signal(paused, syscall.SIGSTOP)
			}
		})
		c.awaitTwoLeft(db)
		c.endRestless(db, c.nodes[(paused+1)%3])
		if c.shunned.Store(c.nodes[paused]); pause < pauses-1 {
			c.signal(paused, syscall.SIGCONT)
			c.awaitAll(db)
			c.shunned.Store(nil)
		}
	}

	// The last time, the others finish all the work, and the node returns with its transaction, calls and requests.
	c.finish(db)
	before := contents(t, db)
	c.signal(paused, syscall.SIGCONT)
	c.awaitAll(db)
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
	restarts := scale(3, 40)
	c := startClusterStorm(t, server.URL(), scale(150, 3000), restarts)
	for restart := range restarts {
		// The call that was caught is answered while it is down.
		c.turn(func() { must(t, []func() error{server.Crash, server.Stop}[restart%2]()) })
		wantError(t, c.nodes[restart%3].ask(c.ctx, "/v1/processes/restless/instances", "", 0, new(any)), errUnavailable)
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
	password, _, _ := strings.Cut(strings.TrimPrefix(server.URL(), "postgres://segno:"), "@")
	for _, n := range c.nodes {
		want(t, "the password is in a log", strings.Contains(n.log.String(), password), false)
	}
}
