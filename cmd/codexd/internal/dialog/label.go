package dialog

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/action"
	"github.com/codexd/codexd/index"
)

// leadingCd matches a change of folder before another command, in a POSIX shell,
// PowerShell or cmd. Its group is the folder, with any quotes.
var leadingCd = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?i:cd|Set-Location)\s+(?i:(?:/d|--|-Path|-LiteralPath)\s+)?("[^"]*"|'[^']*'|(?:\\ |[^\s;&|])+)[ \t]*(?:&&|;|\r?\n)\s*`)
})

// Label is [action.Label] for a reader who knows the session's folder. It drops
// a leading cd into that folder, and names patched files from there. A new plan
// is given by how far it has come.
func Label(c *adapter.Call, cwd string) string {
	short := adapter.Call{Name: c.Name, Input: c.Input, Question: c.Question}
	if plan := action.Plan(c); len(plan) > 0 {
		short.Name, short.Input = "update_plan", progress(plan)
	}
	for _, command := range action.Commands(c) {
		short.Commands = append(short.Commands, withoutCd(command, cwd))
	}
	for _, file := range c.Files {
		short.Files = append(short.Files, Relative(file, cwd))
	}
	return action.Label(&short)
}

func progress(plan []adapter.PlanStep) string {
	left := slices.DeleteFunc(slices.Clone(plan), func(step adapter.PlanStep) bool { return step.Status == "completed" })
	text := fmt.Sprintf("%d of %d done", len(plan)-len(left), len(plan))
	if len(left) > 0 {
		text += "; next: " + left[0].Step
	}
	return text
}

func withoutCd(command, cwd string) string {
	match := leadingCd().FindStringSubmatch(command)
	if match == nil || cwd == "" || len(match[0]) == len(command) {
		return command
	}
	folder := strings.ReplaceAll(strings.Trim(match[1], `"'`), `\ `, " ")
	if index.PathKey(folder) != index.PathKey(cwd) {
		return command
	}
	return command[len(match[0]):]
}

// Relative returns a path from a session's folder on, if it lies below that.
func Relative(path, cwd string) string {
	if cwd == "" || !index.Within(path, cwd) {
		return path
	}
	// The two may be spelled differently, so the names below cwd are counted.
	below, start := strings.Count(index.PathKey(path), "/")-strings.Count(strings.TrimSuffix(index.PathKey(cwd), "/"), "/"), len(path)
	for range below {
		start = max(0, strings.LastIndexAny(path[:start], `/\`))
	}
	return cmp.Or(strings.TrimLeft(path[start:], `/\`), path)
}
