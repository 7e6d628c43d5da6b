package fulltext

import (
	"context"

	"github.com/blevesearch/bleve/v2/index/scorch"
	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// A part is one segment of a reader. Reading segments directly costs a fraction of
// what bleve's searchers do, which a query for any of several common words needs.
type part struct {
	*scorch.SegmentSnapshot
	first      Document // the number of its first document
	dictionary segment.TermDictionary
}

func (r *Reader) segments() ([]part, error) {
	if r.parts != nil {
		return r.parts, nil
	}
	var parts []part
	first := Document(0)
	for _, snapshot := range r.snapshot.Segments() {
		dictionary, err := snapshot.Segment().Dictionary(fieldName)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part{snapshot, first, dictionary})
		first += Document(snapshot.Segment().Count())
	}
	r.parts = parts
	return parts, nil
}

// A posting says that a document has a term.
type posting struct {
	number Document
	count  float32 // how often
	length float32 // of the document, in words
}

// postingLists are those of some terms, in every segment.
type postingLists struct {
	lists []postingList
	total int
}

type postingList struct {
	segment.PostingsList
	first Document
}

func (r *Reader) lists(terms []string) (all postingLists, err error) {
	parts, err := r.segments()
	for _, term := range terms {
		for _, part := range parts {
			list, err := part.dictionary.PostingsList([]byte(term), part.Deleted(), nil)
			if err != nil {
				return all, err
			}
			if n := int(list.Count()); n > 0 {
				all.lists, all.total = append(all.lists, postingList{list, part.first}), all.total+n
			}
		}
	}
	return all, err
}

// each calls fn with the postings of one term after another, in the order of their
// documents. It panics on a damaged segment, so it must run under [guard].
func (l postingLists) each(counted bool, fn func(posting)) {
	var postings segment.PostingsIterator
	for _, list := range l.lists {
		postings = list.Iterator(counted, counted, false, postings)
		for {
			next, err := postings.Next()
			if err != nil {
				panic(err)
			} else if next == nil {
				break
			}
			p := posting{number: list.first + Document(next.Number())}
			if counted {
				norm := next.Norm() // one over the root of the length
				p.count, p.length = float32(next.Frequency()), float32(1/(norm*norm))
			}
			fn(p)
		}
	}
}

// Lookup returns the documents that have some ids, by id.
func (r *Reader) Lookup(ctx context.Context, ids []string) (map[string]Match, error) {
	found := make(map[string]Match, len(ids))
	return found, reading(ctx, func() error {
		parts, err := r.segments()
		for _, part := range parts {
			numbers, err := part.DocNumbers(ids)
			if err != nil {
				return err
			}
			for _, number := range numbers.ToArray() {
				id, err := part.DocID(uint64(number))
				if err != nil {
					return err
				}
				found[string(id)] = Match{Document: part.first + Document(number)}
			}
		}
		return err
	})
}
