//go:build race

package testbinary

// Race is true when the tests, and so the binary, run under the race detector.
const Race = true
