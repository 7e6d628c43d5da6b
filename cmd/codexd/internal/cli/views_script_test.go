package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// An older code-mode session has a command's text only inside its script.
func TestShowCutsNoCommandOfAScriptInAPipe(t *testing.T) {
	const id = "019ca8a0-3e80-7000-8000-00000000aaaa"
	v, command := emptyViewer(t), "dir"+strings.Repeat(" some/folder", 300)+" the/last/one"
	var text strings.Builder
	for _, record := range [][2]string{
		{"session_meta", `{"id":"` + id + `","cwd":"/work/shop"}`},
		{"response_item", fmt.Sprintf(`{"type":"custom_tool_call","name":"exec","call_id":"c","input":%q}`,
			`const r = await tools.shell_command({command: "`+command+`"}); text(r);`)},
		{"response_item", `{"type":"custom_tool_call_output","call_id":"c","output":[` +
			`{"type":"input_text","text":"Script completed\nWall time 0.1 seconds\nOutput:\n"},` +
			`{"type":"input_text","text":"Exit code: 0\nWall time: 0.1 seconds\nOutput:\nfine"}]}`},
	} {
		fmt.Fprintf(&text, `{"timestamp":"2026-03-01T09:00:00Z","type":%q,"payload":%s}`+"\n", record[0], record[1])
	}
	v.writeRollout(id, text.String())
	v.shows("show last", []string{"✓ " + command + "\n"}, "tools.shell_command")
}

func (v viewer) writeRollout(id, text string) {
	folder := filepath.Join(v.home, "sessions")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		v.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "rollout-2026-03-01T09-00-00-"+id+".jsonl"), []byte(text), 0o600); err != nil {
		v.Fatal(err)
	}
}
