package fulltext

import (
	"github.com/blevesearch/bleve/v2/document"
	api "github.com/blevesearch/bleve_index_api"

	"github.com/codexd/codexd/search/internal/words"
)

const fieldName = "t"

// maxPostings bounds a batch's memory: bleve holds a few hundred bytes for each
// term of each document until its segment is built.
const maxPostings = 60_000

// A Batch is changes to apply together.
type Batch struct {
	ops      *api.Batch
	analyzer *words.Analyzer
	counts   map[*words.Word]int
	postings int
}

// NewBatch returns an empty batch.
func NewBatch(analyzer *words.Analyzer) *Batch {
	return &Batch{ops: api.NewBatch(), analyzer: analyzer, counts: map[*words.Word]int{}}
}

// Full reports whether it is time to apply the batch.
func (b *Batch) Full() bool { return b.postings >= maxPostings }

// Delete removes a document.
func (b *Batch) Delete(id []byte) { b.ops.Delete(string(id)) }

// Put adds or replaces a document.
func (b *Batch) Put(id []byte, text string) {
	f := &field{TextField: document.NewTextFieldWithIndexingOptions(fieldName, nil, nil, api.IndexField)}
	text = words.Normal(text)
	terms := 0
	for start, end := range words.Split(text) {
		word := b.analyzer.Word(text[start:end])
		if b.counts[word]++; b.counts[word] == 1 {
			terms += len(word.Terms)
		}
		f.length++
	}
	f.terms = make(api.TokenFrequencies, terms)
	room := make([]api.TokenFreq, terms)
	for word, n := range b.counts {
		for _, term := range word.Terms {
			known := f.terms[term]
			if known == nil {
				known, room = &room[0], room[1:]
				f.terms[term] = known
			}
			known.SetFrequency(known.Frequency() + n)
		}
	}
	if len(b.counts) > 256 { // clearing costs a map's greatest size
		b.counts = map[*words.Word]int{}
	}
	clear(b.counts)
	b.postings += len(f.terms) + 8
	b.ops.Update(document.NewDocument(string(id)).AddField(f))
}

// field is a text field that is already analysed.
type field struct {
	*document.TextField
	terms  api.TokenFrequencies
	length int
}

func (*field) Analyze()                                         {}
func (f *field) AnalyzedLength() int                            { return f.length }
func (f *field) AnalyzedTokenFrequencies() api.TokenFrequencies { return f.terms }
