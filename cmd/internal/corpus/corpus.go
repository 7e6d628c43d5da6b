// Package corpus generates Codex homes of any size from a seed, and knows what they truly hold.
//
// The proportions are those of real sessions: per gigabyte, about 1,700 sessions, 9,500 human turns
// and 66,000 tool calls, 70% of the files paginated, in text that zstd shrinks about five times.
package corpus

import (
	"math/rand/v2"
	"time"

	"github.com/codexd/codexd/cmd/internal/rollout"
)

// Truth is what a home holds, counted as it was written. Only sessions' own work counts.
type Truth struct {
	Bytes int64 `json:"bytes"`
	// Sessions includes forks and subagents. Each has one file.
	Sessions int64 `json:"sessions"`
	rollout.Counts
	// TurnsHolding maps a word to the number of generated human turns that hold it, whole or as a
	// part of an identifier or path. No word is an inflection of another.
	TurnsHolding map[string]int `json:"turns_holding"`
	// LastEdited and LastCommit are a file and a hash that can be traced to a session.
	LastEdited string `json:"last_edited"`
	LastCommit string `json:"last_commit"`
}

// Generator writes sessions into one home. The same seed and calls give the same bytes.
// Neither it nor its sessions are safe for concurrent use.
type Generator struct {
	// Forks is the share of sessions that are forked, or whose subagents copy their context.
	Forks float64

	home         string
	rng          *rand.Rand
	words        *vocabulary
	instructions string
	permissions  string
	projects     []project
	truth        Truth
}

type project struct{ cwd, url, agentsFile string }

// New returns a generator that writes into home.
func New(home string, seed uint64) *Generator {
	rng := rand.New(rand.NewPCG(seed, 0))
	g := &Generator{home: home, rng: rng, words: newVocabulary(rng), truth: Truth{TurnsHolding: map[string]int{}}}
	g.instructions, g.permissions = g.words.prose(21000), g.words.prose(5000)
	for range 24 {
		name := g.words.rare() + "-" + g.words.rare()
		g.projects = append(g.projects, project{"/home/dev/src/" + name, "https://git.example.com/dev/" + name + ".git", g.words.prose(2500)})
	}
	return g
}

// Truth returns the counts of all that has been flushed. Its map stays the generator's.
func (g *Generator) Truth() Truth { return g.truth }

// pastTime returns a moment in a fixed span of 300 days.
func (g *Generator) pastTime() time.Time {
	first := time.Date(2026, time.January, 5, 0, 0, 0, 0, time.UTC)
	return first.Add(time.Duration(g.rng.Int64N(int64(300 * 24 * time.Hour))))
}

func (g *Generator) chance(p float64) bool { return g.rng.Float64() < p }

// Fill writes finished sessions until the home holds at least size bytes.
func (g *Generator) Fill(size int64) error {
	for g.truth.Bytes < size {
		s := g.start(g.pastTime(), g.instructions)
		if err := s.play(size); err != nil {
			return err
		}
		if s.Header().Forkable && g.truth.Bytes < size {
			if err := s.fork().play(size); err != nil {
				return err
			}
		}
	}
	return nil
}

// FillTiny writes n sessions of one short turn each, as scripted runs of Codex leave behind.
func (g *Generator) FillTiny(n int) error {
	for range n {
		s := g.start(g.pastTime(), g.words.prose(200))
		s.Ask(s.prompt())
		s.Run(rollout.Command{Line: "git status --short", Output: " M " + s.code.path() + "\n", Took: 20 * time.Millisecond})
		s.Answer(g.words.prose(120))
		if err := s.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// FillOne writes a single session of at least size bytes, and returns it for further appends.
func (g *Generator) FillOne(size int64) (*Session, error) {
	s := g.start(g.pastTime(), g.instructions)
	s.solo = true
	for s.Size() < size {
		s.Turn()
		if err := s.Flush(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// FillCalls writes a single session of short calls, a hundred to a turn.
func (g *Generator) FillCalls(calls int) error {
	s := g.start(g.pastTime(), g.instructions)
	for range calls / 100 {
		s.Ask(s.prompt())
		s.Streak(96, 4)
		s.Answer(g.words.prose(400))
		if err := s.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// FillChain writes n sessions of one turn, each a fork by reference of the one before.
func (g *Generator) FillChain(n int) error {
	s := g.adopt(rollout.New(rollout.Header{Seed: g.rng.Uint64(), Start: g.pastTime(), Source: "cli", Cwd: g.projects[0].cwd, Model: "gpt-6.2-sol"}))
	for range n {
		s.Ask(s.prompt())
		s.Streak(20, 0)
		s.Answer(g.words.prose(400))
		if err := s.Flush(); err != nil {
			return err
		}
		s = s.fork()
	}
	return nil
}

// Live starts a session whose records carry the current time. Its file appears at the first Flush.
func (g *Generator) Live() *Session {
	s := g.start(time.Now(), g.instructions)
	s.Follow(time.Now)
	return s
}
