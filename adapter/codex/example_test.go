package codex_test

import (
	"fmt"
	"log"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex"
)

const fork = "testdata/rollout-2026-03-01T09-10-00-019ca8a9-7e40-7000-8000-00000000f04c.jsonl"

func ExampleReadSession() {
	transcript, err := codex.ReadSession(fork)
	if err != nil {
		log.Fatal(err)
	}
	for _, span := range transcript.WithContext() {
		if adapter.IsHuman(span) {
			fmt.Printf("inherited=%t %s\n", adapter.IsInherited(span), span.Text)
		}
	}
	root := transcript.Records(adapter.DefaultInheritedLimit)[0]
	fmt.Println("counter:", root.Attributes.Get(adapter.AttrTotalTokens))
	fmt.Println("spent here:", root.Attributes.Get(adapter.AttrOwnTokens))
	// Output:
	// inherited=true Design the queue.
	// inherited=false Try a ring buffer instead.
	// counter: 2500
	// spent here: 1500
}

func ExampleResume() {
	file, err := codex.Open(fork)
	if err != nil {
		log.Fatal(err)
	}
	var last *codex.Batch
	for last, err = range codex.NewConverter(file.Name).Convert(file) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("human turns:", last.Summary.Tally.HumanTurns)
	}

	// Later, perhaps in another process, only what was appended is read.
	converter, err := codex.Resume(file.Name, last.Summary, last.State)
	if err != nil {
		log.Fatal(err)
	}
	for batch, err := range converter.Convert(file) {
		fmt.Println("new spans:", len(batch.Spans), err)
	}
	fmt.Println(file.Close())
	// Output:
	// human turns: 1
	// new spans: 0 <nil>
	// <nil>
}
