package words

import (
	"slices"
	"strings"
)

// maxKnown bounds a counter's memory, in words.
const maxKnown = 60_000

// A Counter gives the terms that a text is indexed under: the stems of its
// runs and, for the sake of prefixes, the runs as written. It remembers the
// words that it has met. The zero value is ready. It is not safe for concurrent
// use.
type Counter struct {
	words   map[string][2]int32 // where in termsOf a word's terms are
	termsOf []int32
	numbers map[string]int32 // of terms
	terms   []string
	stems   []int32 // the number of each term's stem plus 1, once known

	counts []int32 // by term, within one text
	met    []int32
	cuts   []int
}

// Count returns how many words and distinct terms a text has. [Counter.Terms]
// must be called before the next text.
func (c *Counter) Count(text string) (words, terms int) {
	if c.words == nil || len(c.words) >= maxKnown {
		*c = Counter{words: map[string][2]int32{}, numbers: map[string]int32{}}
	}
	text = Normal(text)
	for start, end := range Split(text) {
		place, known := c.words[text[start:end]]
		if !known {
			place = c.learn(strings.Clone(text[start:end]))
		}
		for _, term := range c.termsOf[place[0]:place[1]] {
			if c.counts[term]++; c.counts[term] == 1 {
				c.met = append(c.met, term)
			}
		}
		words++
	}
	return words, len(c.met)
}

// Terms calls fn with each term of the last text, and how often it came.
func (c *Counter) Terms(fn func(term string, count int)) {
	for _, term := range c.met {
		fn(c.terms[term], int(c.counts[term]))
		c.counts[term] = 0
	}
	c.met = c.met[:0]
}

func (c *Counter) learn(word string) [2]int32 {
	first := len(c.termsOf)
	c.cuts = Parts(c.cuts[:0], word)
	for i, start := range c.cuts {
		for _, end := range c.cuts[i+1:] {
			folded := c.number(Fold(word[start:end]))
			if c.stems[folded] == 0 {
				stem := c.number(Stem(c.terms[folded]))
				c.stems[folded] = stem + 1
			}
			for _, term := range [...]int32{folded, c.stems[folded] - 1} {
				if c.terms[term] != "" && !slices.Contains(c.termsOf[first:], term) {
					c.termsOf = append(c.termsOf, term)
				}
			}
		}
	}
	c.words[word] = [2]int32{int32(first), int32(len(c.termsOf))}
	return c.words[word]
}

func (c *Counter) number(term string) int32 {
	number, known := c.numbers[term]
	if !known {
		number = int32(len(c.terms))
		c.numbers[term] = number
		c.terms, c.stems, c.counts = append(c.terms, term), append(c.stems, 0), append(c.counts, 0)
	}
	return number
}
