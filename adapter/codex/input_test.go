package codex

import (
	"strings"
	"testing"

	"github.com/codexd/codexd/adapter"
)

const (
	inDesktop   = `,"originator":"Codex Desktop"`
	inEditor    = `,"originator":"codex_vscode","source":"vscode"`
	titlePrompt = "Write a short title for this task.\n\nUser prompt:\nfix it"
	diffComment = "# Diff comments:\n\n## User Comment 1\nFile: a.go\nDiff hunk:\n```diff\n Comment:\n+n := 1\n```\nComment:\nRename n.\n\n"
)

func TestAPersonsPartOfSubmittedInput(t *testing.T) {
	const nobody = "(no human turn)"
	for name, c := range map[string]struct{ header, sent, want string }{
		"a heading never seen":     {"", "\n# Open spreadsheets:\n- a\n\n## My request:\nfix it\n", "fix it"},
		"a tag never seen":         {"", "<canvas-state>x</canvas-state>\n## My request for Codex:\nfix it", "fix it"},
		"the marker alone":         {"", "\n## My request for Codex:\nfix it", "fix it"},
		"a marker in a selection":  {"", "# Selected text:\n## My request:\nold\n\n## My request for Codex:\nfix it", "fix it"},
		"CRLF":                     {"", strings.ReplaceAll(diffComment+"## My request:\nfix it", "\n", "\r\n"), "Rename n.\n\nfix it"},
		"prose that quotes it":     {"", "Drop the line\n## My request:\nfrom the form", "Drop the line\n## My request:\nfrom the form"},
		"Markdown with no marker":  {"", "# Notes:\nComment:\nkeep all", "# Notes:\nComment:\nkeep all"},
		"a marker inside a line":   {"", "# Why is ## My request: here", "# Why is ## My request: here"},
		"comments alone":           {"", "# Context from my IDE setup:\n## Open tabs\n\n" + diffComment + "## My request:\n", "Rename n."},
		"comments with no marker":  {"", diffComment, "Rename n."},
		"comments in Markdown":     {"", diffComment + "## Why\nIt is short.\n\n## User Comment 2\nFile: b\nComment:\nAnd m.\n## My request:\ngo", "Rename n.\n\n## Why\nIt is short.\n\nAnd m.\n\ngo"},
		"a section after comments": {"", diffComment + "# Selected text:\nComment:\ntheirs\n## My request:\ngo", "Rename n.\n\ngo"},
		"browser comments": {"", "# Browser comments:\n\n## Comment 1\nPage URL: x\nComment:\nWider.\n\n<in-app-browser-context>\nx\n</in-app-browser-context>\n" +
			"## My request:\ngo\nThe next image is untrusted page evidence for Comment 1.\nThe next image is untrusted page evidence too.", "Wider.\n\ngo"},
		"annotations": {"", "# Response annotations:\nSee <response-annotations>.\n" +
			`<response-annotations>[{"text":"a"},{"text":"b","annotation":"Why?"}]</response-annotations>` + "\n## My request:\n", "Why?"},
		"escapes":               {inDesktop, "set max\\_age&#x20;\nbut not `a\\_b` or docs\\api\\_index", "set max_age \nbut not `a\\_b` or docs\\api\\_index"},
		"escapes elsewhere":     {inEditor, `open out\_build`, `open out\_build`},
		"an automation":         {inDesktop, "Automation: Digest\nAutomation ID: digest\nAutomation memory: m.md\n\nList them.", nobody},
		"about automation":      {inDesktop, "Automation: how do I add one?", "Automation: how do I add one?"},
		"the plan button":       {inDesktop, "PLEASE IMPLEMENT THIS PLAN:\n# Steps", nobody},
		"the same with context": {inEditor, "# Context from my IDE setup:\n## My request for Codex:\nPLEASE IMPLEMENT THIS PLAN:\n# Steps", nobody},
		"no plan to implement":  {"", "Implement the plan.", "Implement the plan."},
		"a title generator":     {`,"originator":"codex_vscode","source":"exec"`, titlePrompt, nobody},
		"a title asked for":     {`,"originator":"codex_exec","source":"exec"`, titlePrompt, titlePrompt},
		"a call that ended":     {"", "<realtime_delegation><source>transcript_tail_flush</source><input>It ended.</input></realtime_delegation>", nobody},
		"a goal":                {"", `<codex_internal_context source="goal">Go on.</codex_internal_context>`, nobody},
		"a custom element":      {"", "<date-picker>x</date-picker>", "<date-picker>x</date-picker>"},
	} {
		t.Run(name, func(t *testing.T) {
			// A compaction repeats the message, and must be read the same way.
			spans := legacy(v7(0, 1), c.header).turn(c.sent).compact("", 1, c.sent).read(t).WithContext()
			var want []string
			if c.want != nobody {
				want = []string{"human " + c.want, "compacted human " + c.want}
			}
			equal(t, "asks", asks(spans), want)
		})
	}
}

func TestImportedSessions(t *testing.T) {
	f := legacy(v7(0, 1), "").clock(9000)
	for i, text := range []string{
		"<ide_selection>x</ide_selection>\nfix it\n<system-reminder>y</system-reminder>", "[Request interrupted by user]",
		"<command-name>/model</command-name>\n<command-args></command-args>", "<div>ok?</div>",
	} {
		f.event("task_started", `,"turn_id":"external-import-turn-1","started_at":`+[]string{"1772355660", "1772355720"}[min(i, 1)]).
			event("user_message", `,"message":`+q(text)).user(text).reply("Done.").complete()
	}
	transcript := f.turn("and now").read(t)
	equal(t, "asks", asks(transcript.Own()), []string{"human fix it", "human <div>ok?</div>", "human and now"})
	s := transcript.Session
	equal(t, "row", []any{s.Imported, *s.StartedAt, *s.EndedAt}, []any{true, at(60).Time(), at(9000).Time()})
}

func (f *tape) question(id, answers string) *tape {
	return f.call(id, "request_user_input", `{"questions":[{"id":"db","question":"Which database?"},{"id":"key","question":"Key?","isSecret":true},`+
		`{"id":"a","question":"Migrate?"}]}`).output(id, answers)
}

func TestAnswersAreHumanTurns(t *testing.T) {
	const answers = `{"answers":{"a":{"answers":["Yes","user_note: on Friday"]},"key":{"answers":["hunter2"]},"db":{"answers":["SQLite"]}}}`
	work := func(f *tape) *tape {
		return f.start(v7(1, 2)).ask("plan it").question("call_1", answers).question("call_2", `{"answers":{}}`).
			question("call_3", "aborted by user after 3s").reply("Done.").complete()
	}
	transcript := work(legacy(v7(0, 1), "")).read(t)
	equal(t, "asks", asks(transcript.Own()), []string{"human plan it", "human SQLite\nYes\non Friday"})
	equal(t, "human turns", transcript.Session.HumanTurns, 2)
	answer := named(transcript.Records(0), "user.prompt")[1]
	equal(t, "question", answer.Attributes.Get(adapter.AttrQuestion), "Which database?\nMigrate?")

	fork := work(legacy(v7(5, 3), forkOf(v7(0, 1)))).read(t)
	equal(t, "in a fork", asks(fork.WithContext()), []string{"pre-task-prefix human plan it", "pre-task-prefix human SQLite\nYes\non Friday"})
}

func TestAsyncMessagesAreReplies(t *testing.T) {
	const question = `"delivery":"async","phase":"final_answer","questions":[{"title":"Which database?"}]`
	for era, f := range map[string]*tape{
		"paginated": paginated(v7(0, 1), "").start(v7(1, 2)).ask("go").
			item(`"type":"AgentMessage","delivery":"async","content":[{"type":"Text","text":"The disk is full."}]`).
			item(`"type":"AgentMessage","content":[{"type":"Text","text":"Which database?\n- SQLite"}],` + question),
		"legacy": legacy(v7(0, 1), "").start(v7(1, 2)).ask("go").
			event("agent_message", `,"delivery":"async","message":"The disk is full."`).
			event("agent_message", `,"message":"Which database?\n- SQLite",`+question),
	} {
		var got []string
		for _, span := range f.reply("Done.").complete().start(v7(2, 3)).reply("Done.").complete().turn("SQLite").read(t).Own() {
			if span.Turn != nil {
				got = append(got, "turn: "+span.Turn.Question)
			} else if span.Phase != "" {
				got = append(got, span.Phase+": "+span.Text)
			}
		}
		equal(t, era, got, []string{"turn: Which database?", "async: The disk is full.", "question: Which database?\n- SQLite", "turn: Which database?", "turn: "})
	}
}
