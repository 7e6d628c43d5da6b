// Package search answers full-text queries over a store.
//
// It keeps two bleve indexes, both derived from the store and rebuilt whenever
// they are missing, stale or broken. The first holds each distinct text that a
// person typed, once, however many forks copy it; which sessions typed or
// inherited a text is worked out from the store for the hits that are shown.
// The second holds replies and commands, and is built after the first.
package search
