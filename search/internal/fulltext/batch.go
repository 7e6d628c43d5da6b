package fulltext

import (
	"github.com/blevesearch/bleve/v2/document"
	api "github.com/blevesearch/bleve_index_api"

	"github.com/codexd/codexd/search/internal/words"
)

const fieldName = "t"

// maxPostings bounds a batch's memory: bleve holds some hundred bytes for each
// term of each document until its segment is built.
const maxPostings = 120_000

// A Batch is changes to apply together.
type Batch struct {
	ops         *api.Batch
	counter     *words.Counter
	frequencies [256]api.TokenFreq
	postings    int
}

// NewBatch returns an empty batch.
func NewBatch(counter *words.Counter) *Batch {
	return &Batch{ops: api.NewBatch(), counter: counter}
}

// Full reports whether it is time to apply the batch.
func (b *Batch) Full() bool { return b.postings >= maxPostings }

// Delete removes a document.
func (b *Batch) Delete(id []byte) { b.ops.Delete(string(id)) }

// Tag returns a term that no text gives and no typo is corrected to. A document
// that is put with it can be found by it.
func Tag(name string) string { return "\x02" + name }

// partialTag marks a document that has more terms than were indexed.
var partialTag = Tag("partial")

// Put adds or replaces a document.
func (b *Batch) Put(id []byte, text string, tags ...string) {
	size := b.counter.Count(text)
	f := &field{
		TextField: document.NewTextFieldWithIndexingOptions(fieldName, nil, nil, api.IndexField),
		terms:     make(api.TokenFrequencies, size.Terms+len(tags)), length: size.Words,
	}
	b.counter.Terms(func(term string, count int) { f.terms[term] = b.frequency(count) })
	for _, tag := range tags {
		f.terms[tag] = b.frequency(1)
	}
	if size.Partial {
		f.terms[partialTag] = b.frequency(1)
		b.postings += size.Terms // terms that are all new cost far more than the usual mix
	}
	b.postings += size.Terms + 8
	b.ops.Update(document.NewDocument(string(id)).AddField(f))
}

// frequency returns a count as bleve takes it. With one field and no positions
// it only reads these, so terms can share them.
func (b *Batch) frequency(count int) *api.TokenFreq {
	count = min(count, len(b.frequencies)-1) // BM25 has long since levelled off
	b.frequencies[count].SetFrequency(count)
	return &b.frequencies[count]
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
