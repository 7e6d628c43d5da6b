// Package daemon runs codexd's service, and is the client of it.
//
// One piece of code answers every request. [Run] keeps it running, following
// the Codex homes and listening on a private socket. Where no daemon runs, a
// [Client] starts the same service in its own process for the length of one
// request. A lock file lets one process at a time use the store, and the system
// releases it if that process dies.
package daemon
