package codex

import (
	"fmt"
	"testing"

	"github.com/codexd/codexd/adapter"
)

// mixedFile has each kind of span that version 1 of the converter did not make,
// and each that it made and this version does not.
func mixedFile() *tape {
	const automation = "Automation: Digest\nAutomation ID: digest\n\nList them."
	comment := func(text string) string {
		return "# Context from my IDE setup:\n\n# Diff comments:\nComment:\n" + text + "\n## My request:\n"
	}
	return legacy(v7(0, 1), byRelease("0.77.0")).ask("go").
		question("call_1", `{"answers":{"db":{"answers":["SQLite"]}}}`).
		event("agent_message", `,"delivery":"async","message":"The disk is full."`).
		count(usage(1000, 0), usage(1000, 0)).
		event("entered_review_mode", "").count(usage(50, 0), usage(50, 0)).event("exited_review_mode", "").
		ask(comment("Rename n.")).script("call_2", "tools.exec_command({cmd:'ls'})").ended("exec-1", "ls", 0, "").
		scriptEnd("call_2", "Script completed").count(usage(1200, 0), usage(200, 0)).
		compact("", 1, automation, comment("Rename n."), "go").ask("last").reply("Done.")
}

func TestSpansKeepTheIDsOfVersion1(t *testing.T) {
	var got []string
	for _, s := range mixedFile().read(t).WithContext() {
		got = append(got, fmt.Sprint(s.ID(), " ", s.Type, " line ", s.Line, " ", s.TurnID))
		if s.Type == adapter.TypeNested {
			got = append(got, "in "+s.ParentID())
		}
	}
	// The ids not marked as new are those that the first release exports for this file.
	equal(t, "spans", got, []string{
		"d62ded0d46a89991 turn line 2 turn-1",
		"e40def4d759afdcd prompt line 2 turn-1",
		"9018fded98909c2c tool line 4 turn-1",
		"c281072f541d43d7 prompt line 5 turn-1", // new: an answer
		"6bf5b16bc46b1e0c reply line 6 turn-1",  // new: an async message
		"c994c96f692dcfc7 response line 7 turn-1",
		"da8997e5ea4da054 prompt line 8 turn-1",
		"a7facfca2c28ed75 turn line 11 turn-7",
		"158597ab96cef36d prompt line 11 turn-7",
		"49104c47bed7a9b6 tool line 13 turn-7",
		"9fa34707c197951f nested line 14 turn-7",
		"in 49104c47bed7a9b6",
		"f6025032b71d8d54 response line 16 turn-7",
		"48808a8a4642d29f compaction line 17 ",
		"bd7e885cd500a92e prompt line 17 ", // new: a comment with no request
		"40072ee13b1f0de0 prompt line 17 ",
		"5b9012d4fe6111d8 turn line 18 turn-15",
		"a007ca9eb5e676ea prompt line 18 turn-15",
		"43d5294fbc42692e reply line 20 turn-15",
	})
}
