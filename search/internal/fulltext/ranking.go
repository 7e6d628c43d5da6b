package fulltext

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
)

// The parameters of BM25: how soon a repeated word stops adding to a score, and
// how much a document's length takes from it.
const (
	k1           = 1.0
	lengthWeight = 0.75
)

// maxRead bounds the postings that one ranking reads. The words that it leaves out
// are the commonest, which say the least.
const maxRead = 250_000

// A Word is one thing to rank by.
type Word struct {
	Terms  []string // a document has the word if it has any of these
	Weight float64
}

// A Population is the documents that a word's rarity is measured among.
type Population struct {
	Tag    string  // those that have it; "" for all
	Length float32 // of a typical one, in words
}

// A Ranking gives each document its BM25 score for any of some words.
type Ranking struct {
	totals   []float32  // by document number
	scores   [][]scored // by word, in the order of their documents
	rarities []float64
}

type scored struct {
	number Document
	score  float32
}

// Rank scores every document that has any of words.
func (r *Reader) Rank(ctx context.Context, words []Word, among Population) (*Ranking, error) {
	k := &Ranking{scores: make([][]scored, len(words)), rarities: make([]float64, len(words))}
	return k, reading(ctx, func() error {
		members, size, err := r.members(among.Tag)
		if err != nil {
			return err
		}
		k.totals = make([]float32, len(members))
		lists, order := make([]postingLists, len(words)), make([]int, len(words))
		for i, word := range words {
			if lists[i], err = r.lists(word.Terms); err != nil {
				return err
			}
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return lists[a].total - lists[b].total })
		read := 0
		for _, i := range order {
			if read > 0 && read+lists[i].total > maxRead || ctx.Err() != nil {
				break
			}
			read += lists[i].total
			k.scores[i] = saturations(lists[i], among.Length, len(words[i].Terms) > 1)
			holders := 0.0
			for _, s := range k.scores[i] {
				if members[s.number] {
					holders++
				}
			}
			k.rarities[i] = words[i].Weight * math.Log(1+(float64(size)-holders+0.5)/(holders+0.5))
			for j := range k.scores[i] {
				s := &k.scores[i][j]
				s.score *= float32(k.rarities[i])
				k.totals[s.number] += s.score
			}
		}
		return ctx.Err()
	})
}

// members says of each document number whether it has a tag, and how many do.
func (r *Reader) members(tag string) (members []bool, size int, err error) {
	numbers := 0
	for _, part := range r.snapshot.Segments() {
		numbers, size = numbers+int(part.Segment().Count()), size+int(part.Count())
	}
	if tag == "" {
		return slices.Repeat([]bool{true}, numbers), size, nil
	}
	lists, err := r.lists([]string{tag})
	members = make([]bool, numbers)
	lists.each(false, func(p posting) { members[p.number] = true })
	return members, lists.total, err
}

// saturations returns the part of BM25 that depends on the document. Where there
// are several terms, a document's best one counts.
func saturations(lists postingLists, typicalLength float32, several bool) []scored {
	all := make([]scored, 0, lists.total)
	lists.each(true, func(p posting) {
		all = append(all, scored{p.number, p.count * (k1 + 1) / (p.count + k1*(1-lengthWeight+lengthWeight*p.length/typicalLength))})
	})
	if several {
		slices.SortFunc(all, func(a, b scored) int { return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(b.score, a.score)) })
		all = slices.CompactFunc(all, func(a, b scored) bool { return a.number == b.number })
	}
	return all
}

// Rarity returns what a word scores in a typical document that has it once.
func (k *Ranking) Rarity(word int) float64 { return k.rarities[word] }

// Scores returns what each word adds to a document's score.
func (k *Ranking) Scores(m Match) []float64 {
	scores := make([]float64, len(k.scores))
	for i, all := range k.scores {
		if at, found := slices.BinarySearchFunc(all, m.Document, func(s scored, number Document) int { return cmp.Compare(s.number, number) }); found {
			scores[i] = float64(all[at].score)
		}
	}
	return scores
}

// Best yields the documents that have any word, best first, in runs of one score.
// It sorts one band of scores at a time, since a caller seldom needs more.
func (k *Ranking) Best() iter.Seq[[]Match] {
	const bands, narrowing = 8, 0.75
	return func(yield func([]Match) bool) {
		var top float32
		for _, total := range k.totals {
			top = max(top, total)
		}
		for band := 1; top > 0; band++ {
			bottom := top * narrowing
			if band == bands {
				bottom = 0
			}
			var matches []Match
			for number, total := range k.totals {
				if total > bottom && total <= top {
					matches = append(matches, Match{Score: float64(total), Document: Document(number)})
				}
			}
			slices.SortFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
			for tie := range Ties(matches) {
				if !yield(tie) {
					return
				}
			}
			top = bottom
		}
	}
}

// Ties yields the runs of sorted matches that have one score.
func Ties(matches []Match) iter.Seq[[]Match] {
	return func(yield func([]Match) bool) {
		for len(matches) > 0 {
			n := 1
			for n < len(matches) && matches[n].Score == matches[0].Score {
				n++
			}
			if !yield(matches[:n]) {
				return
			}
			matches = matches[n:]
		}
	}
}
