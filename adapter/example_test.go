package adapter_test

import (
	"fmt"

	"github.com/codexd/codexd/adapter"
)

func session() adapter.Transcript {
	human := &adapter.Prompt{Actor: adapter.ActorHuman}
	return adapter.NewTranscript(adapter.Session{ID: "fork"}, &adapter.Snapshot{Total: 4100}, []adapter.Span{
		{Type: adapter.TypePrompt, Step: 1, Prompt: human, Text: "Design the queue.", Inherited: adapter.FromPrefix},
		{Type: adapter.TypePrompt, Step: 2, Prompt: human, Text: "Have an agent test it."},
		{Type: adapter.TypeTool, Step: 3, Call: &adapter.Call{Name: "spawn_agent", Outcome: adapter.OutcomeOK}},
		{Type: adapter.TypeSubagent, Step: 4, Subagent: &adapter.Subagent{ThreadID: "child", Path: "/root/test"}},
	})
}

func ExampleIsInherited() {
	for _, span := range session().WithContext() {
		if adapter.IsInherited(span) {
			fmt.Println(span.Inherited, span.Text)
		}
	}
	// Output: pre-task-prefix Design the queue.
}

func ExampleIsSynthesized() {
	for _, span := range session().WithContext() {
		if adapter.IsSynthesized(span) {
			fmt.Println(span.Subagent.Path)
		}
	}
	// Output: /root/test
}

func ExampleCount() {
	tally := adapter.Count(session().WithContext())
	fmt.Println(tally.HumanTurns, tally.ToolCalls, tally.Subject)
	// Output: 1 1 Have an agent test it.
}

func ExampleTranscript_Records() {
	records := session().Records(adapter.DefaultInheritedLimit)
	for _, record := range records {
		fmt.Println(record.Kind, record.Name)
	}
	fmt.Println(records[0].Attributes.Get(adapter.AttrTotalTokens), records[0].Attributes.Get(adapter.AttrTotalInputTokens))
	// Output:
	// AGENT session
	// CHAIN user.prompt
	// CHAIN user.prompt
	// TOOL tool.spawn_agent
	// AGENT subagent.lifecycle
	// 4100 <nil>
}
