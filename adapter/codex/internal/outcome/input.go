package outcome

import (
	"path"
	"slices"
	"strings"

	"github.com/codexd/codexd/adapter/codex/internal/wire"
)

// maxFiles bounds the files listed for one patch.
const maxFiles = 64

// Input is what a call's arguments say.
type Input struct {
	Command   string
	Folder    string
	Files     []string
	Poll      bool
	Handle    string // the process or script cell that a poll waits for
	AgentRole string
	// Echoes counts the header-like lines in the command, which one release
	// repeats before the real header.
	Echoes int
}

// ReadInput interprets the input of a call to tool: JSON arguments, which are
// not always valid, or free text.
func ReadInput(tool, text string) Input {
	var in Input
	class := classOf(tool)
	if class == classMCP || class == classOther {
		return in
	}
	var args struct {
		Cmd       wire.Raw `json:"cmd"`
		Command   wire.Raw `json:"command"`
		Workdir   string   `json:"workdir"`
		Patch     string   `json:"input"`
		SessionID wire.Raw `json:"session_id"`
		CellID    wire.Raw `json:"cell_id"`
		AgentType string   `json:"agent_type"`
	}
	if !strings.HasPrefix(text, "{") || !wire.Unmarshal([]byte(text), &args) {
		args.Patch = text
	}
	in.Handle = wire.Text(args.SessionID) + wire.Text(args.CellID)
	in.Poll = tool == "write_stdin" || tool == "wait" || tool == "wait_agent"
	in.AgentRole = args.AgentType
	if class == classShell {
		in.Command, in.Folder = Command(args.Cmd)+Command(args.Command), args.Workdir
		in.Echoes = strings.Count(in.Command, chunkLine)
		if tool == "apply_patch" {
			in.Files = patchedFiles(args.Patch)
		} else if strings.Contains(in.Command, "apply_patch") {
			in.Files = patchedFiles(in.Command)
		}
	}
	return in
}

// Command returns a command given as a string or as an argument list, without
// the shell that only wraps it.
func Command(raw wire.Raw) string {
	if wire.IsString(raw) {
		return wire.String(raw)
	}
	var words []string
	wire.Unmarshal(raw, &words)
	if n := len(words); n >= 3 && isShell(words[0]) && slices.Contains([]string{"-lc", "-c", "-command", "/c"}, strings.ToLower(words[n-2])) {
		return words[n-1]
	}
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n'\"\\|&;<>()$`*?#") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func isShell(program string) bool {
	return slices.Contains([]string{"bash", "sh", "zsh", "dash", "fish", "pwsh", "powershell", "cmd"}, programName(program))
}

func programName(program string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/"))), ".exe")
}

func patchedFiles(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		if !strings.HasPrefix(line, "*** ") {
			continue
		}
		for _, verb := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if file, found := strings.CutPrefix(line, verb); found {
				files = append(files, strings.Clone(strings.TrimSpace(file)))
			}
		}
	}
	return LimitFiles(files)
}

// LimitFiles shortens a list of patched files to what is stored.
func LimitFiles(files []string) []string { return slices.Clip(files[:min(len(files), maxFiles)]) }
