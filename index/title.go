package index

import "github.com/codexd/codexd/adapter"

// tellingAsk returns the value of [adapter.Session.TellingAsk]. It reads stored
// turns, so it needs no file, and only for a session whose subject tells nothing.
func (v *View) tellingAsk(s *Session) adapter.Optional {
	if s.HumanTurns < 2 || adapter.Telling(string(s.Subject)) != "" {
		return ""
	}
	for _, part := range s.Thread {
		for _, file := range s.files {
			if &file.Part != part {
				continue
			}
			for _, turn := range v.TurnsOf(file) {
				if turn.Inherited != "" {
					continue
				}
				if ask := adapter.Telling(v.Text(turn.Text)); ask != "" {
					return adapter.Optional(ask)
				}
			}
		}
	}
	return ""
}
