package durability_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno"
	"github.com/segno/segno/store/postgres"
	"github.com/segno/segno/store/postgres/pgtest"
)

// workload is a process whose instances each take so many steps of one kind.
type workload struct {
	name, yaml string
	steps      int
}

func workloads(steps int) []workload {
	repeated := func(step string) string { return strings.Repeat(step+", ", steps) }
	return []workload{
		{"start", "do: []", 1},
		{"call", "partners: {s: }\ndo: [" + repeated("invoke: s.a") + "]", steps},
		{"timer", "do: [" + repeated("wait: 5ms") + "]", steps},
		{"message", "correlationSets: {id: {next: message}}\ndo: [{receive: next, createInstance: true, correlate: id}, " +
			repeated("{receive: next, correlate: id}") + "]", steps + 1},
		{"five-calls", "partners: {s: }\ndo: [" + strings.Repeat("invoke: s.a, ", 5) + "]", 1},
	}
}

// BenchmarkClusterWork reports what PostgreSQL counts for each step, or for a whole instance of start and five-calls.
// Clients take turns at the nodes, and each waits for its instance to end.
func BenchmarkClusterWork(b *testing.B) {
	server := pgtest.Own(b, "shared_preload_libraries=pg_stat_statements", "autovacuum=off", "checkpoint_timeout=1h")
	db := pgtest.Connect(b, server.URL())
	_, err := db.Exec(b.Context(), "create extension pg_stat_statements schema public")
	must(b, err)
	total, steps := 4096, 32
	if testing.Short() {
		total, steps = 2, 2
	}
	for _, w := range workloads(steps) {
		for _, load := range [][2]int{{1, 1}, {1, 64}, {3, 64}} {
			b.Run(fmt.Sprintf("%s/nodes=%d/clients=%d", w.name, load[0], load[1]), func(b *testing.B) {
				relayed, trips := relay(b, server.URL())
				instances, before, began := max(total/w.steps, 1), statistics(b, db), time.Now()
				for run := 0; b.Loop(); run++ {
					w.play(b, relayed, load[0], load[1], run*instances, instances)
				}
				steps := float64(b.N * instances * w.steps)
				b.ReportMetric(steps/time.Since(began).Seconds(), "steps/s")
				b.ReportMetric(float64(trips.Load())/steps, "trips/step")
				for name, after := range statistics(b, db) {
					b.ReportMetric((after-before[name])/steps, name+"/step")
				}
			})
		}
	}
}

func (w workload) play(b *testing.B, url string, nodes, clients, first, instances int) {
	ctx := b.Context()
	config := segno.Config{
		Processes: []*segno.Process{parse(b, "segno: 1\nprocess: "+w.name+"\n"+w.yaml)}, Logger: quiet,
		Partners: segno.Partners{"s": segno.Func(func(context.Context, any) (int, error) { return 1, nil })},
	}
	engines := make([]*segno.Engine, nodes)
	for i := range engines {
		db, err := postgres.Open(ctx, url)
		must(b, err)
		defer db.Close()
		config.Store = db
		engines[i], err = segno.New(config)
		must(b, err)
		defer engines[i].Close()
	}
	must(b, inParallel(instances, clients, func(i int) (err error) {
		var receipt segno.Receipt
		if w.name != "message" {
			receipt.Instance, err = engines[i%nodes].Start(ctx, w.name, nil)
		}
		for step := 0; w.name == "message" && step < w.steps && err == nil; step++ {
			receipt, err = engines[(i+step)%nodes].Send(ctx, w.name, "next", first+i)
		}
		if err == nil {
			_, err = engines[i%nodes].Wait(ctx, receipt.Instance)
		}
		return err
	}))
}

// statistics waits until the nodes' connections have gone, as only then are all their counts in.
func statistics(b *testing.B, db *pgx.Conn) map[string]float64 {
	for open := true; open; time.Sleep(20 * time.Millisecond) {
		must(b, db.QueryRow(b.Context(), "select exists (select from pg_stat_activity where application_name = 'segno')").Scan(&open))
	}
	var statements, commits, rows, wal float64
	must(b, db.QueryRow(b.Context(), `select (select sum(calls) from public.pg_stat_statements),
		(select xact_commit from pg_stat_database where datname = current_database()),
		(select coalesce(sum(n_tup_ins + n_tup_upd + n_tup_del), 0) from pg_stat_user_tables),
		(select wal_bytes from pg_stat_wal)`).Scan(&statements, &commits, &rows, &wal))
	return map[string]float64{"statements": statements, "commits": commits, "rows": rows, "WAL-B": wal}
}

// relay returns a URL that leads to a server, and the count of round trips, which PostgreSQL does not keep.
func relay(b *testing.B, server string) (string, *atomic.Int64) {
	address, err := url.Parse(server)
	must(b, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(b, err)
	b.Cleanup(func() { listener.Close() })
	target, trips := address.Host, new(atomic.Int64)
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go relayConnection(near, target, trips)
		}
	}()
	address.Host = listener.Addr().String()
	return address.String(), trips
}

// relayConnection counts the server's ReadyForQuery, with which each round trip ends.
func relayConnection(near net.Conn, target string, trips *atomic.Int64) {
	defer near.Close()
	far, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	go func() {
		defer far.Close()
		_, _ = io.Copy(far, near)
	}()
	for messages := bufio.NewReader(io.TeeReader(far, near)); ; {
		// A message is its kind, and then a length that includes itself.
		head, err := messages.Peek(5)
		if err != nil {
			return
		}
		if head[0] == 'Z' {
			trips.Add(1)
		}
		_, _ = messages.Discard(1 + int(head[1])<<24 + int(head[2])<<16 + int(head[3])<<8 + int(head[4]))
	}
}
