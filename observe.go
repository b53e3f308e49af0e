package segno

import (
	"context"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/segno/segno/expr"
)

// Meter is told what an engine does, to count it. The engine waits for it, and calls it from one goroutine at a time.
type Meter interface {
	// Message is told of each fate but Held, once that is committed.
	Message(process, operation string, fate Fate)
	// Call is told of the outcome of each attempt. fault is nil for a success.
	Call(call Call, fault *Fault, took time.Duration)
	// Ended is told of each instance that ends.
	Ended(Summary)
	// Commit is told of each transaction that ran steps or failed.
	Commit(steps int, took time.Duration, err error)
}

type noMeter struct{}

func (noMeter) Message(string, string, Fate)     {}
func (noMeter) Call(Call, *Fault, time.Duration) {}
func (noMeter) Ended(Summary)                    {}
func (noMeter) Commit(int, time.Duration, error) {}

// traceArrival opens the span of a message or a start. It returns its trace context, to be stored.
func (e *Engine) traceArrival(ctx context.Context, process, operation string) (stored string, finish func(error)) {
	if e.untraced && !trace.SpanContextFromContext(ctx).IsValid() {
		return "", func(error) {}
	}
	name := "start " + process
	if process == "" {
		name = "publish " + operation
	} else if operation != "" {
		name = "receive " + process + "." + operation
	}
	ctx, span := e.tracer.Start(ctx, name, trace.WithSpanKind(trace.SpanKindConsumer))
	if span.SpanContext().IsValid() {
		span.SetAttributes(attribute.String("segno.process", process))
		carrier := propagation.MapCarrier{}
		propagation.TraceContext{}.Inject(ctx, carrier)
		stored = strings.TrimSpace(carrier.Get("traceparent") + " " + carrier.Get("tracestate"))
	}
	return stored, func(err error) { endSpan(span, err) }
}

// traceCall opens the span of a call, under that of the last message that its instance took.
func (e *Engine) traceCall(ctx context.Context, o *outgoing) (context.Context, trace.Span) {
	if e.untraced && o.trace == "" {
		return ctx, trace.SpanFromContext(ctx)
	}
	if parent, state, _ := strings.Cut(o.trace, " "); parent != "" {
		ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": parent, "tracestate": state})
	}
	ctx, span := e.tracer.Start(ctx, "invoke "+o.name(), trace.WithSpanKind(trace.SpanKindClient))
	if span.IsRecording() {
		span.SetAttributes(
			attribute.String("segno.process", o.call.Process), attribute.String("segno.instance", o.call.Instance),
			attribute.Int("segno.attempt", o.call.Attempt),
		)
	}
	return ctx, span
}

// endSpan gives a failed span only the fault's name, as its message may have business data.
func endSpan(span trace.Span, err error) {
	if err != nil {
		span.SetStatus(codes.Error, expr.AsFault(err, "error").Name)
	}
	span.End()
}
