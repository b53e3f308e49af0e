package durability_test

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/server/api"
)

const waitingYAML = `segno: 1
process: account
correlationSets:
  byID: {open: message.id, pay: message.id}
variables: {paid: 0}
do:
  - {receive: open, createInstance: true, into: account, correlate: byID}
  - while: paid < 100
    do:
      - pick:
          - onMessage: pay
            into: payment
            correlate: byID
            do: [assign: {paid: "${paid + payment.amount}"}]
          - onAlarm: 30d
            do: [throw: unpaid]
`

// BenchmarkWaitingInstances compares the real server on a store of few waiting instances and on one of many.
func BenchmarkWaitingInstances(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("resident memory is read from /proc")
	}
	few, many, messages := 10_000, 1_000_000, 30_000
	if testing.Short() {
		few, many, messages = 200, 2000, 500
	}
	small, large := newFleet(b, few), newFleet(b, many)
	for b.Loop() {
		// The two take turns, so that whatever else the machine does falls on both.
		for range 15 {
			small.timeStart()
			large.timeStart()
		}
		idle := large.memory("VmRSS")
		for i := range min(few, 1000) {
			small.timeRequests(i)
			large.timeRequests(i)
		}
		must(b, inParallel(messages, 32, large.pay))
		peak := large.memory("VmHWM")

		b.ReportMetric(0, "ns/op")
		b.ReportMetric(idle, "MB-idle")
		b.ReportMetric(peak, "MB-peak")
		if peak >= 150 {
			b.Errorf("%d instances took %.0f MB, want under 150", many, peak)
		}
		for what := range small.times {
			before, after := small.median(what), large.median(what)
			b.ReportMetric(before, "ms/"+what+"-few")
			b.ReportMetric(after, "ms/"+what+"-many")
			if after > 2*before && !testing.Short() {
				b.Errorf("%s takes %.2f ms with %d instances, but %.2f ms with %d", what, before, few, after, many)
			}
		}
	}
}

// fleet is a server with waiting instances.
type fleet struct {
	*node
	size int
	// middle is the id of an instance half way down the list.
	middle string
	times  map[string][]time.Duration
}

func newFleet(b *testing.B, size int) *fleet {
	file := storeFile(b)
	f := &fleet{node: newNode(b, writeFolder(b, map[string]string{"account.yaml": waitingYAML}), "--store", file), size: size, times: map[string][]time.Duration{}}
	db, began := openStore(b, file), time.Now()
	engine, err := segno.New(segno.Config{Processes: []*segno.Process{parse(b, waitingYAML)}, Store: db})
	must(b, err)
	must(b, inParallel(size, 1024, func(i int) error {
		receipt, err := engine.Send(b.Context(), "account", "open", map[string]any{"id": i, "name": "Account " + strconv.Itoa(i)})
		if i == size/2 {
			f.middle = receipt.Instance
		}
		return err
	}))
	must(b, engine.Close())
	must(b, db.Close())
	info, err := os.Stat(file)
	must(b, err)
	b.Logf("%d instances: started in %.1f s, stored in %.0f MB", size, time.Since(began).Seconds(), float64(info.Size())/1e6)
	return f
}

func (f *fleet) measure(what string, do func() error) {
	began := time.Now()
	must(f.t, do())
	f.times[what] = append(f.times[what], time.Since(began))
}

func (f *fleet) timeStart() {
	f.kill()
	f.measure("start", func() error {
		f.start()
		return f.ask(f.t.Context(), "/healthz", "", nil, &api.Health{})
	})
}

func (f *fleet) timeRequests(i int) {
	f.measure("message", func() error { return f.pay(i) })
	f.measure("list", func() error {
		var page api.Instances
		err := f.ask(f.t.Context(), "/v1/instances?process=account&status=waiting&limit=50&after="+f.middle, "", nil, &page)
		if err == nil && len(page.Instances) == 0 {
			return fmt.Errorf("nothing is listed after %s", f.middle)
		}
		return err
	})
}

// pay strides through the instances, so that it meets none that is cached until it has met them all.
func (f *fleet) pay(i int) error {
	var receipt api.Receipt
	err := f.ask(f.t.Context(), "/v1/processes/account/operations/pay", "", map[string]any{"id": i * 7919 % f.size, "amount": 0}, &receipt)
	if err == nil && receipt.Fate != string(segno.Consumed) {
		return fmt.Errorf("a payment is %s", receipt.Fate)
	}
	return err
}

func (f *fleet) median(what string) (milliseconds float64) {
	return slices.Sorted(slices.Values(f.times[what]))[len(f.times[what])/2].Seconds() * 1000
}

func (f *fleet) memory(field string) (megabytes float64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", f.process.Process.Pid))
	must(f.t, err)
	kibibytes, err := strconv.ParseFloat(string(regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	must(f.t, err)
	return kibibytes * 1024 / 1e6
}
