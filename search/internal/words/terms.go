package words

import (
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Version rises whenever a text would give other terms, so that indexes are
// built again.
const Version = 1

// maxCached bounds an analyzer's memory, in words.
const maxCached = 30_000

// Stem returns a folded word without its English inflection.
func Stem(folded string) string {
	if len(folded) < 3 || !isASCII(folded) || strings.ContainsAny(folded[len(folded)-1:], "0123456789") {
		return folded
	}
	env := snowballstem.NewEnv(folded)
	english.Stem(env)
	stem := env.Current()
	// The stemmer leaves the s on an abbreviation with no vowel: PRs, SDKs.
	if singular, plural := strings.CutSuffix(stem, "s"); plural && len(stem) <= 4 && len(singular) > 1 &&
		!strings.HasSuffix(singular, "s") && !strings.ContainsAny(singular, "aeiou") {
		return singular
	}
	return stem
}

// A Run is one or more neighbouring parts of a word.
type Run struct {
	Start, End int // within the word
	Folded     string
	Stem       string
}

// A Word is what a word in a text stands for.
type Word struct {
	Runs []Run
	// Terms are what it is indexed under: the stems of its runs, and for the sake
	// of prefixes the runs as written.
	Terms []string
}

// An Analyzer remembers the words that it has met. The zero value is ready. It
// is not safe for concurrent use.
type Analyzer struct {
	known map[string]*Word
	cuts  []int
}

// Word analyses one word, as cut by [Split].
func (a *Analyzer) Word(text string) *Word {
	if word := a.known[text]; word != nil {
		return word
	}
	if a.known == nil || len(a.known) >= maxCached {
		a.known = map[string]*Word{}
	}
	text = strings.Clone(text)
	word := new(Word)
	a.cuts = Parts(a.cuts[:0], text)
	for i, start := range a.cuts {
		for _, end := range a.cuts[i+1:] {
			run := Run{Start: start, End: end, Folded: Fold(text[start:end])}
			run.Stem = Stem(run.Folded)
			word.Runs = append(word.Runs, run)
			for _, term := range []string{run.Stem, run.Folded} {
				if term != "" && !slices.Contains(word.Terms, term) {
					word.Terms = append(word.Terms, term)
				}
			}
		}
	}
	a.known[text] = word
	return word
}
