package index

import (
	"slices"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex"
)

// A tombstone keeps a forgotten session's text from coming back.
type tombstone struct {
	// Barred is true if its files remained, and so are never to be read again.
	Barred bool `json:"barred,omitempty"`
	// Texts are the hashes of its prompts and summaries, by which copies are recognised.
	Texts     []textHash `json:"texts,omitempty"`
	Ancestors []string   `json:"ancestors,omitempty"`
	// Repeats counts the times that it came back and was forgotten again.
	Repeats int `json:"repeats,omitempty"`
}

func (t tx) tombstone(thread string) tombstone {
	return decodeRow[tombstone](t.get(forgottenBucket, idBytes(thread)))
}

func (t tx) isBarred(thread string) bool { return t.tombstone(thread).Barred }

// isForgotten reports whether a thread was forgotten, and has not been restored.
func (t tx) isForgotten(thread string) bool {
	return t.get(forgottenBucket, idBytes(thread)) != nil && len(t.keysUnder(sessionsBucket, append(idBytes(thread), 0))) == 0
}

// Forget removes sessions from every home, with the copies of their turns that
// other sessions inherited and the guardians that quote them. It returns the
// ids of all that it removed. Their bytes stay in the file until [Compact].
// No reading may be under way.
func (s *Store) Forget(ids []string) (forgotten []string, err error) {
	err = s.update(func(t tx) { forgotten = t.forget(ids) })
	return forgotten, err
}

func (t tx) forget(ids []string) (forgotten []string) {
	t.purgeStaged()
	var others sessionRow
	for _, key := range t.keysUnder(sessionsBucket, nil) {
		row := decodeSession(t.get(sessionsBucket, key))
		first := row.thread()[0]
		switch _, home := splitSessionKey(key); {
		case slices.Contains(ids, first.Thread), first.Source == "guardian" && slices.Contains(ids, first.Parent):
			t.tombstoneSession(home, row)
			forgotten = append(forgotten, first.Thread)
		case first.ForkedFrom() != "" || first.Child:
			others = append(others, row...)
		}
	}
	for _, file := range others {
		t.scrub(file)
	}
	return slices.Compact(forgotten)
}

func (t tx) tombstoneSession(home uint64, row sessionRow) {
	thread := row[0].Thread
	stone := t.tombstone(thread)
	if t.get(forgottenBucket, idBytes(thread)) != nil {
		stone.Repeats++
	}
	stone.Ancestors = row.thread()[0].Ancestors
	for _, file := range row {
		stone.Barred = stone.Barred || !file.Missing
		for _, span := range t.versions(file) {
			if adapter.IsOwn(span) && adapter.IsAsk(span) || span.Compaction != nil && span.Compaction.Own {
				stone.Texts = append(stone.Texts, hashOf(span.Text))
			}
		}
		for _, turn := range t.turnsOf(file.Number) {
			if turn.Dropped {
				stone.Texts = append(stone.Texts, hashOf(t.text(turn.Text)))
			}
		}
		t.purge(file.Number)
		t.remove(rolloutsBucket, inHome(home, file.Rollout))
		t.remove(problemsBucket, inHome(home, file.Rollout))
	}
	t.remove(namesBucket, inHome(home, thread))
	t.put(forgottenBucket, idBytes(thread), encodeRow(stone))
}

// forgottenTexts returns what a file must not store copies of: the texts of its
// forgotten ancestors or, where its ancestry is not known to the end, of all
// forgotten sessions.
func (t tx) forgottenTexts(h codex.Header) map[textHash]bool {
	texts := map[textHash]bool{}
	if first, _ := t.bucket(forgottenBucket).Cursor().First(); first == nil {
		return texts
	}
	add := func(stone tombstone) {
		for _, hash := range stone.Texts {
			texts[hash] = true
		}
	}
	line := slices.Clone(h.Ancestors)
	if h.Parent != "" {
		line = append(line, h.Parent)
	}
	for i := 0; i < len(line); i++ {
		stone := t.tombstone(line[i])
		add(stone)
		older, known := stone.Ancestors, t.get(forgottenBucket, idBytes(line[i])) != nil
		for _, value := range t.under(sessionsBucket, append(idBytes(line[i]), 0)) {
			older, known = decodeSession(value).thread()[0].Ancestors, true
		}
		if !known {
			for _, value := range t.under(forgottenBucket, nil) {
				add(decodeRow[tombstone](value))
			}
			break
		}
		line = append(line, slices.DeleteFunc(older, func(id string) bool { return slices.Contains(line, id) })...)
	}
	return texts
}

// withoutForgotten empties, in place, the spans that copy a forgotten text, and
// returns the state to store. Until a file has work of its own, the state can
// hold the last prompts that it copied.
func (t tx) withoutForgotten(batch *codex.Batch) (state []byte) {
	copying := batch.Summary.Tally.Start == 0
	if !copying && !slices.ContainsFunc(batch.Spans, adapter.IsInherited) {
		return batch.State
	}
	texts := t.forgottenTexts(batch.Summary.Header)
	if blank(batch.Spans, texts); copying && len(texts) > 0 {
		return nil
	}
	return batch.State
}

func blank(spans []adapter.Span, texts map[textHash]bool) (changed bool) {
	for i, span := range spans {
		// A shortened copy cannot be matched by its hash, so every one is emptied.
		if len(texts) > 0 && adapter.IsInherited(span) && span.Text != "" && (texts[hashOf(span.Text)] || codex.IsShortened(span.Text)) {
			if spans[i].Text, changed = "", true; span.Prompt != nil {
				spans[i].Prompt = &adapter.Prompt{Actor: span.Prompt.Actor} // An answer's question goes with it.
			}
		}
	}
	return changed
}

// scrub removes the copies of forgotten texts from a stored file.
func (t tx) scrub(file *File) {
	texts := t.forgottenTexts(file.Header)
	if len(texts) == 0 {
		return
	}
	if file.Tally.Start == 0 {
		t.remove(statesBucket, numbers(file.Number)) // see [tx.withoutForgotten]
	}
	for _, turn := range t.turnsOf(file.Number) {
		if blank([]adapter.Span{{Inherited: turn.Inherited, Text: t.text(turn.Text)}}, texts) {
			t.removeTurn(turn)
		}
	}
	for _, key := range t.keysUnder(chunksBucket, numbers(file.Number)) {
		c := decodeChunk(t.get(chunksBucket, key))
		batches, changed := c.encodedBatches(), false
		for i, batch := range batches {
			if spans := unpackSpans(batch); blank(spans, texts) {
				batches[i], changed = packSpans(spans), true
			}
		}
		if changed {
			c.frame = compressBatches(batches...)
			t.put(chunksBucket, key, c.encode())
		}
	}
	t.applyRefill(t.prepareRefill(file, tables))
}
