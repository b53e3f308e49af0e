package server

import (
	"context"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
)

// Metrics counts for /metrics what an engine and its server do. It is a segno.Meter.
// Every label's values come from the processes' files or from a fixed list, never from a sender or a partner.
type Metrics struct {
	registry *prometheus.Registry

	messages, calls, ended, commits, requests *prometheus.CounterVec
	callTimes, lifetimes, requestTimes        *prometheus.HistogramVec
	commitTimes                               prometheus.Histogram
	steps                                     prometheus.Counter
}

var _ segno.Meter = (*Metrics)(nil)

// NewMetrics returns metrics with a registry of their own.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	auto := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return auto.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
		return auto.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
	}
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	brief := []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, minute}
	long := []float64{.01, .1, 1, 10, minute, 10 * minute, hour, 6 * hour, day, 7 * day, 30 * day, 365 * day}
	m := &Metrics{
		registry:     registry,
		messages:     counter("segno_messages_total", "Messages that got a fate other than held.", "process", "operation", "fate"),
		calls:        counter("segno_calls_total", "Attempts to call a partner, by outcome.", "process", "partner", "operation", "outcome"),
		callTimes:    histogram("segno_call_duration_seconds", "How long attempts to call a partner took.", brief, "process", "partner", "operation"),
		ended:        counter("segno_instances_ended_total", "Instances that ended.", "process", "status"),
		lifetimes:    histogram("segno_instance_duration_seconds", "How long ended instances lived.", long, "process"),
		commits:      counter("segno_commits_total", "Transactions that ran steps or failed.", "outcome"),
		commitTimes:  auto.NewHistogram(prometheus.HistogramOpts{Name: "segno_commit_duration_seconds", Help: "How long those transactions took.", Buckets: brief}),
		steps:        auto.NewCounter(prometheus.CounterOpts{Name: "segno_steps_total", Help: "Steps of instances that were committed."}),
		requests:     counter("segno_http_requests_total", "HTTP requests that were answered.", "route", "code"),
		requestTimes: histogram("segno_http_request_duration_seconds", "How long HTTP requests took, waits included.", brief, "route"),
	}
	// An alert on a rise misses the first failure unless there was a zero before it.
	m.commits.WithLabelValues("ok")
	m.commits.WithLabelValues("failed")
	return m
}

// Message implements segno.Meter.
func (m *Metrics) Message(process, operation string, fate segno.Fate) {
	m.messages.WithLabelValues(process, operation, string(fate)).Inc()
}

// Call implements segno.Meter.
func (m *Metrics) Call(call segno.Call, fault *segno.Fault, took time.Duration) {
	m.calls.WithLabelValues(call.Process, call.Partner, call.Operation, outcomeOf(fault)).Inc()
	m.callTimes.WithLabelValues(call.Process, call.Partner, call.Operation).Observe(took.Seconds())
}

func outcomeOf(fault *segno.Fault) string {
	if fault == nil {
		return "ok"
	}
	switch fault.Name {
	case expr.Timeout, expr.Unavailable, expr.Rejected, expr.InvalidMessage:
		return fault.Name
	}
	return "fault"
}

// Ended implements segno.Meter.
func (m *Metrics) Ended(in segno.Summary) {
	m.ended.WithLabelValues(in.Process, string(in.Status)).Inc()
	m.lifetimes.WithLabelValues(in.Process).Observe(in.Ended.Sub(in.Started).Seconds())
}

// Commit implements segno.Meter.
func (m *Metrics) Commit(steps int, took time.Duration, err error) {
	m.commitTimes.Observe(took.Seconds())
	if err != nil {
		m.commits.WithLabelValues("failed").Inc()
		return
	}
	m.commits.WithLabelValues("ok").Inc()
	m.steps.Add(float64(steps))
}

func (m *Metrics) request(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.requestTimes.WithLabelValues(route).Observe(took.Seconds())
}

func (s *server) metrics() func(*exchange) error {
	own := prometheus.NewRegistry()
	own.MustRegister(census{s})
	promauto.With(own).NewGauge(prometheus.GaugeOpts{
		Name: "segno_build_info", Help: "Always 1, with the program's version.", ConstLabels: prometheus.Labels{"version": s.config.Version},
	}).Set(1)
	scrape := promhttp.HandlerFor(prometheus.Gatherers{s.config.Metrics.registry, own}, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
	return func(x *exchange) error {
		scrape.ServeHTTP(x, x.request)
		return nil
	}
}

// census asks the store at each scrape, so that its counts are right after a restart.
type census struct{ *server }

const censusTimeout = 5 * time.Second

var instancesGauge = prometheus.NewDesc("segno_instances", "Instances in the store.", []string{"process", "status"}, nil)

func (census) Describe(to chan<- *prometheus.Desc) { to <- instancesGauge }

// Collect leaves the gauge out while the store cannot be read, which is when the other metrics matter most.
func (c census) Collect(to chan<- prometheus.Metric) {
	ctx, stop := context.WithTimeout(context.Background(), censusTimeout)
	defer stop()
	all, err := c.processes(ctx)
	if err != nil {
		c.config.Logger.Warn("the instances cannot be counted", "error", err)
		return
	}
	for name, p := range all {
		for status, count := range p.Counts {
			to <- prometheus.MustNewConstMetric(instancesGauge, prometheus.GaugeValue, float64(count), name, status)
		}
	}
}
