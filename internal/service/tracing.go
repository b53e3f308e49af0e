package service

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// flushTimeout keeps a collector that is down from holding up the exit.
const flushTimeout = 5 * time.Second

// tracing returns a provider that exports spans if the environment names a collector, and else nil.
func (c Config) tracing(ctx context.Context) (provider trace.TracerProvider, flush func(), err error) {
	if named, err := collectorIsNamed(); !named {
		return nil, func() {}, err
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { c.Logger.Warn("spans could not be exported", "error", err) }))
	// Later options win, so OTEL_SERVICE_NAME overrides the name.
	about, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "segno"), attribute.String("service.version", c.Version)),
		resource.WithTelemetrySDK(), resource.WithFromEnv(),
	)
	if err != nil {
		return nil, nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot export spans: %w", err)
	}
	exporting := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(about))
	return exporting, func() {
		ctx, cancel := context.WithTimeout(ctx, flushTimeout)
		defer cancel()
		if err := exporting.Shutdown(ctx); err != nil {
			otel.Handle(err)
		}
	}, nil
}

// collectorIsNamed refuses what is no URL, in place of which the exporter would silently use its default.
func collectorIsNamed() (named bool, err error) {
	for _, variable := range []string{"OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"} {
		endpoint := strings.TrimSpace(os.Getenv(variable))
		if endpoint == "" {
			continue
		}
		if u, err := url.Parse(endpoint); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return false, fmt.Errorf("%s must be a URL that starts with http:// or https://", variable)
		}
		named = true
	}
	return named, nil
}
