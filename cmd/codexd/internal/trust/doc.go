// Package trust holds the tests that try to break the promises in
// docs/reliability.md. They run the real binary on real files.
package trust
