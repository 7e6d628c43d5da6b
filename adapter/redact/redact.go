// Package redact masks secrets in session text before it leaves the machine.
//
// It recognises secrets by their shape or by the name they are given. A secret
// with neither, such as a bare password in a sentence, passes through.
package redact

import (
	"slices"
	"strings"
)

// Mask is what stands in for a secret.
const Mask = "[REDACTED]"

// Text returns s with each secret replaced by [Mask]. Names, quotes and the
// rest of the text stay, and masking twice changes nothing more.
func Text(s string) string {
	lower := strings.ToLower(s)
	for _, r := range rules() {
		if slices.ContainsFunc(r.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			s = r.mask(s)
		}
	}
	return s
}

// mask replaces the last group that took part in each of the rule's matches.
func (r rule) mask(s string) string {
	var out strings.Builder
	done := 0
	for _, match := range r.pattern.FindAllStringSubmatchIndex(s, -1) {
		group := len(match) - 2
		for match[group] < 0 {
			group -= 2
		}
		start, end := match[group], match[group+1]
		if r.harmless != nil && r.harmless(s[match[0]:start], s[start:end], s[end:]) {
			continue
		}
		out.WriteString(s[done:start])
		out.WriteString(Mask)
		done = end
	}
	if done == 0 {
		return s
	}
	return out.String() + s[done:]
}
