//go:build unix

package durability_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/segno/segno/partner/nats/natstest"
	"github.com/segno/segno/store/postgres/pgtest"
)

// newSourceCluster has three nodes, each of which knows their one folder by another path. Their source starts the process echo.
func newSourceCluster(t *testing.T, lease, source string) (c *cluster, folder string) {
	folder = writeFolder(t, map[string]string{
		"echo.yaml":     "segno: 1\nprocess: echo\noutput: ${input}\ndo: []",
		"bindings.yaml": "sources: [{" + source + ", to: echo}]",
	})
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(folder, link))
	here, err := os.Getwd()
	must(t, err)
	relative, err := filepath.Rel(here, folder)
	must(t, err)
	return newCluster(t, pgtest.URL(t)+lease, folder, link, relative), folder
}

// upset kills a node and starts it again or, every other turn, pauses it. It returns what ends that.
func (c *cluster) upset(turn int, random *rand.Rand) (end func()) {
	i := random.IntN(len(c.nodes))
	if turn%2 == 0 {
		c.nodes[i].kill()
		return c.nodes[i].start
	}
	c.signal(i, syscall.SIGSTOP)
	return func() { c.signal(i, syscall.SIGCONT) }
}

func numbers(from, to int) (texts []string) {
	for i := from; i < to; i++ {
		texts = append(texts, fmt.Sprint(10_000+i))
	}
	return texts
}

func TestClusterTakesEachFileOnce(t *testing.T) {
	t.Parallel()
	const files = 30
	c, folder := newSourceCluster(t, shortLease, "file: in/*.json, settle: 20ms")
	random, rounds, in := rand.New(rand.NewPCG(*seed, 0)), scale(4, 60), filepath.Join(folder, "in")
	must(t, os.Mkdir(in, 0o700))
	found := func(pattern string) int {
		names, err := filepath.Glob(filepath.Join(in, pattern))
		must(t, err)
		return len(names)
	}
	c.start()
	// Each round has the same names, contents and times. The node that is upset returns once the next round's files are there.
	var dropped []string
	end := func() {}
	for round := range rounds {
		for _, number := range numbers(0, files) {
			draft := filepath.Join(in, number+".tmp")
			must(t, os.WriteFile(draft, []byte(number), 0o600))
			must(t, os.Chtimes(draft, time.Unix(1, 0), time.Unix(1, 0)))
			must(t, os.Rename(draft, filepath.Join(in, number+".json")))
			dropped = append(dropped, number)
		}
		end()
		c.await("a file was taken", func() bool { return found("*.json") < files })
		end = c.upset(round, random)
		c.await("the files were taken", func() bool { return found("*.json") == 0 })
	}
	end()
	// A node tidies up after others when it starts, and otherwise only once a minute.
	c.kill()
	c.start()
	c.await("all the files were in done", func() bool { return found("done/*") >= len(dropped) })
	want(t, "the messages", slices.Sorted(slices.Values(c.outputs("echo"))), slices.Sorted(slices.Values(dropped)))
	want(t, "files in done", found("done/*"), len(dropped))
}

func TestClusterAccountsForEachTickOnce(t *testing.T) {
	t.Parallel()
	c, _ := newSourceCluster(t, shortLease, "schedule: '@every 1s'")
	c.start()
	db, random := c.connect(), rand.New(rand.NewPCG(*seed, 0))
	anotherTick := func() { c.awaitCompleted(db, c.count(db, "select count(*) from instances")+1) }
	for turn := range scale(2, 30) {
		end := c.upset(turn, random)
		anotherTick()
		end()
	}
	// After downtime, one node is paused as soon as it runs, and the others race.
	c.kill()
	time.Sleep(2100 * time.Millisecond)
	c.nodes[0].start()
	c.signal(0, syscall.SIGSTOP)
	c.nodes[1].launch()
	c.nodes[2].launch()
	anotherTick()
	c.signal(0, syscall.SIGCONT)
	anotherTick()

	type tick struct {
		Time   time.Time
		Missed time.Duration
	}
	var ticks []tick
	for _, output := range c.outputs("echo") {
		ticks = append(ticks, tick{})
		must(t, json.Unmarshal([]byte(output), &ticks[len(ticks)-1]))
	}
	slices.SortFunc(ticks, func(a, b tick) int { return a.Time.Compare(b.Time) })
	for i, tick := range ticks[1:] {
		want(t, "the time since the tick before", tick.Time.Sub(ticks[i].Time), (tick.Missed+1)*time.Second)
	}
	want(t, "a tick stands for the downtime", slices.ContainsFunc(ticks, func(t tick) bool { return t.Missed > 0 }), true)
}

func TestClusterTakesEachNATSMessageOnceAndInOrder(t *testing.T) {
	t.Parallel()
	const messages = 40
	queue := natstest.Start(t)
	queue.AddStream("IN", "placed")
	c, _ := newSourceCluster(t, shortLease, fmt.Sprintf("nats: %q, subject: placed", queue.URL))
	c.start()
	db, random, rounds := c.connect(), rand.New(rand.NewPCG(*seed, 0)), scale(2, 30)
	for round := range rounds {
		queue.Publish("placed", numbers(round*messages, (round+1)*messages)...)
		c.awaitCompleted(db, round*messages+1)
		end := c.upset(round, random)
		c.awaitCompleted(db, (round+1)*messages)
		end()
	}
	// Whatever the last node to return still had comes before this one.
	queue.Publish("placed", numbers(rounds*messages, rounds*messages+1)...)
	c.awaitCompleted(db, rounds*messages+1)
	want(t, "the messages", c.outputs("echo"), numbers(0, rounds*messages+1))
}

func TestClusterTakesAWebhookThatComesToEveryNodeOnce(t *testing.T) {
	t.Parallel()
	const secret = "shared"
	c, _ := newSourceCluster(t, "", "webhook: /push, verify: {github: "+secret+"}")
	c.start()
	events := numbers(0, scale(40, 2000))
	must(t, inParallel(3*len(events), 12, func(i int) error {
		url, err := c.nodes[i%3].address(c.ctx)
		if err != nil {
			return err
		}
		event, mac := events[i/3], hmac.New(sha256.New, []byte(secret))
		request, err := http.NewRequestWithContext(c.ctx, http.MethodPost, url+"/push", strings.NewReader(event))
		if err != nil {
			return err
		}
		fmt.Fprint(mac, event)
		request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
		request.Header.Set("X-GitHub-Delivery", event)
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		if response.Body.Close(); response.StatusCode != http.StatusAccepted {
			return fmt.Errorf("%s: %s", event, response.Status)
		}
		return nil
	}))
	want(t, "the messages", slices.Sorted(slices.Values(c.outputs("echo"))), events)
}
