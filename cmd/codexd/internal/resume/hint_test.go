package resume

import (
	"testing"

	"github.com/codexd/codexd/cmd/codexd/internal/term"
)

func TestHintNeverGivesCodexAFlag(t *testing.T) {
	for hint, want := range map[Hint]string{
		{SessionID: "child", ResumeID: "root"}:                     "codex resume root",
		{SessionID: "gone", ResumeID: "gone", SourceMissing: true}: "codexd show gone",
		{SessionID: "--yolo", ResumeID: "--yolo"}:                  term.Command("codexd", "show", "--", "--yolo"),
		{SessionID: "child", ResumeID: "--yolo", Archived: true}:   "codexd show child",
		{SessionID: "a b", ResumeID: "a b"}:                        "codexd show 'a b'",
	} {
		if got := hint.String(); got != want {
			t.Errorf("%+v: got %s, want %s", hint, got, want)
		}
	}
}
