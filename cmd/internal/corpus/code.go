package corpus

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// sourceShapes are lines of a program; each $ stands for a name and each # for a number.
var sourceShapes = []string{
	"export async function $(ctx: Context, $: string): Promise<Result> {",
	"    const $ = await this.$.$(ctx, options);",
	"    if ($ === undefined || $.length === 0) {",
	`        throw new Error("unexpected empty value for $");`,
	"    }", "    }", "}", "",
	"    for (const entry of Object.values($)) {",
	"        logger.debug(\"processing entry\", { attempt: # });",
	"    return { ...defaults, $: true, timeoutMs: # };",
	`import { $ } from "../shared/$";`,
	"    expect(result.$).toEqual(expected.$);",
	"    } catch (error) {",
	"        return Promise.reject(error);",
	"    private readonly $: Map<string, number> = new Map();",
}

// rereadShare is how much of a session's code it has seen before, as agents reopen the files they
// work on. It sets how well the corpus compresses.
const rereadShare = 0.35

// codebase makes the source text that one session reads and edits.
type codebase struct {
	rng   *rand.Rand
	words *vocabulary
	names []string
	paths []string
	seen  []string // recent blocks of lines
}

func newCodebase(rng *rand.Rand, words *vocabulary) *codebase {
	c := &codebase{rng: rng, words: words}
	for range 120 {
		c.names = append(c.names, c.newName())
	}
	for range 16 {
		c.paths = append(c.paths, "src/"+words.term()+"/"+c.name()+".ts")
	}
	return c
}

func (c *codebase) newName() string { return camel(c.words.term(), c.words.term()) }

func (c *codebase) name() string { return c.names[c.rng.IntN(1+c.rng.IntN(len(c.names)))] }

func (c *codebase) path() string { return c.paths[c.rng.IntN(len(c.paths))] }

// source returns whole lines of code, at most size bytes unless the first line is longer.
func (c *codebase) source(size int) string {
	var b strings.Builder
	for b.Len() <= size {
		b.WriteString(c.block())
	}
	text := b.String()
	return text[:max(strings.LastIndexByte(text[:size], '\n'), strings.IndexByte(text, '\n'))+1]
}

func (c *codebase) block() string {
	const remembered = 400
	if len(c.seen) > 8 && c.rng.Float64() < rereadShare {
		return c.seen[c.rng.IntN(len(c.seen))]
	}
	c.names[c.rng.IntN(len(c.names))] = c.newName()
	b := []byte("// " + c.words.prose(1))
	for range 10 + c.rng.IntN(20) {
		for _, char := range []byte(sourceShapes[c.rng.IntN(len(sourceShapes))]) {
			switch char {
			case '$':
				b = append(b, c.name()...)
			case '#':
				b = strconv.AppendInt(b, c.rng.Int64N(500), 10)
			default:
				b = append(b, char)
			}
		}
		b = append(b, '\n')
	}
	c.seen = append(c.seen[max(0, len(c.seen)-remembered):], string(b))
	return c.seen[len(c.seen)-1]
}

// hunk returns about size bytes of a diff.
func (c *codebase) hunk(size int) string {
	var b strings.Builder
	for line := range strings.Lines(c.source(size)) {
		b.WriteByte(" -++"[c.rng.IntN(4)])
		b.WriteString(line)
	}
	return b.String()
}
