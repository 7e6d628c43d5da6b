// Package otlp hands spans to an OpenTelemetry Collector, or to anything else
// that accepts OTLP over HTTP.
//
// An [Encoder] turns a session's records into requests, and a [Client] sends
// them under the protocol's rules for retries, throttling and partial success.
// Delivery is at least once; a span's ids are the same each time it is sent.
package otlp
