// Package search answers full-text queries over a store.
//
// It keeps two tiers, each a bleve index that is derived from the store and
// rebuilt whenever it is missing, stale or broken. The prompts tier holds each
// distinct text that a person typed, once, however many forks copy it; which
// sessions typed or inherited a text is worked out from the store for the hits
// that are shown. The secondary tier holds replies and commands, and is built
// after the prompts.
//
// A search finds the full matches first, which have every word (full.go). A closest
// search follows them with near matches, ranked by any of the words (near.go).
// answer.go puts the two together.
package search
