// Package collectortest checks the codexd binary against the OpenTelemetry
// Collector's own code. It is a module of its own, so that codexd does not
// depend on the Collector: run `go test` in this folder.
package collectortest
