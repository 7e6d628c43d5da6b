package demo

import (
	"time"

	"github.com/codexd/codexd/cmd/internal/rollout"
)

const storefrontAgents = "A TypeScript shop front. Use pnpm. Tests are Vitest, beside the code they cover."

// releaseNotes is an archived session that uses a skill.
func (h *home) releaseNotes() {
	header := h.header("storefront", "main", h.daysAgo(5, 16, 30))
	header.Archived = true
	t := rollout.New(header)
	t.Ask("$changelog write the release notes for 2.4.0", opening(t, storefrontAgents)...)
	t.Inject(rollout.Skill(header.Cwd, "changelog", "---\nname: changelog\ndescription: Write an entry in CHANGELOG.md.\n---\nNewest release first. One line per change that a customer would notice.\n"))
	look(t, "git log --oneline v2.3.0..HEAD", "8c41f0e Accept gift cards at checkout\n27be9d3 Keep the cart after signing in\nd90a6b1 Bump vite\n")
	t.Edit("CHANGELOG.md", ` # Changelog
+
+## 2.4.0
+- Gift cards are accepted at checkout.
+- The cart is kept after signing in.
`)
	t.Answer("Added 2.4.0 to CHANGELOG.md with two entries. I left out the Vite upgrade, which customers won't notice.")
	h.keep(t)
}

// dateLibrary is a question asked from an editor.
func (h *home) dateLibrary() {
	header := h.header("storefront", "main", h.daysAgo(3, 11, 15))
	header.Source = "vscode"
	t := rollout.New(header)
	t.Ask(rollout.FromIDE("src/orders/formatDeliveryDate.ts", "Can formatDeliveryDate use Intl.DateTimeFormat so we can drop moment?"), opening(t, storefrontAgents)...)
	look(t, `rg -l "from 'moment'" src`, "src/orders/formatDeliveryDate.ts\n")
	t.Edit("src/orders/formatDeliveryDate.ts", `-import moment from 'moment'
-export const formatDeliveryDate = (d: Date, locale: string) => moment(d).locale(locale).format('LL')
+export const formatDeliveryDate = (d: Date, locale: string) =>
+  new Intl.DateTimeFormat(locale, { dateStyle: 'long' }).format(d)
`)
	check(t, "pnpm vitest run src/orders", 0, " Test Files  2 passed (2)\n      Tests  9 passed (9)\n")
	t.Commit("Format delivery dates with Intl")
	t.Answer("Yes, and it was the only user of moment. The order tests pass.")

	t.Wait(2 * time.Minute)
	t.Ask(rollout.FromIDE("package.json", "Does it still give 2026年3月1日 for the Japanese locale?"))
	look(t, `node -p "new Intl.DateTimeFormat('ja', {dateStyle: 'long'}).format(new Date(2026, 2, 1))"`, "2026年3月1日\n")
	t.Answer("It does.")
	h.keep(t)
}

// cartRounding is the last session to be active: three calls pass, eight fail, and three pass once the cause
// is found.
func (h *home) cartRounding() {
	const (
		test    = "pnpm vitest run src/cart/total.test.ts"
		failure = ` FAIL  src/cart/total.test.ts > cartTotal > applies a 15% discount
AssertionError: expected 5096 to be 5097 // Object.is equality
 ❯ src/cart/total.test.ts:31:42

 Test Files  1 failed (1)
      Tests  1 failed | 6 passed (7)
`
	)
	t := rollout.New(h.header("storefront", "fix-cart-rounding", h.now.Add(-5*time.Minute)))
	t.LimitUsed = 57
	t.Ask("The cart total is off by one cent when a discount applies. Fix it and get the tests green.", opening(t, storefrontAgents)...)
	t.Think("Probably a rounding rule in the total.", 1200)
	look(t, "rg -n discount src/cart -l", "src/cart/total.ts\nsrc/cart/total.test.ts\n")
	look(t, "cat src/cart/total.ts", `export function cartTotal(lines: Line[], discount: number): number {
  const prices = lines.map((line) => Math.floor(line.cents * (1 - discount)))
  return sum(prices)
}
`)
	t.Edit("src/cart/total.ts", `-  const prices = lines.map((line) => Math.floor(line.cents * (1 - discount)))
+  const prices = lines.map((line) => Math.round(line.cents * (1 - discount)))
`)

	for range 3 {
		check(t, test, 1, failure)
	}
	t.Say("The result hasn't moved. It may be a stale cache.")
	check(t, test+" --no-cache", 1, failure)
	check(t, "pnpm vitest --clearCaches", 1, "CACError: Unknown option `--clearCaches`\n")
	check(t, test, 1, failure)
	check(t, test+" -t discount", 1, failure)
	check(t, test, 1, failure)

	t.Think("Each line is rounded on its own, and the errors add up.", 2000)
	t.Say("It isn't the cache: each line is rounded separately. I'll round once, on the sum.")
	t.Edit("src/cart/total.ts", `-  const prices = lines.map((line) => Math.round(line.cents * (1 - discount)))
-  return sum(prices)
+  return Math.round(sum(lines.map((line) => line.cents)) * (1 - discount))
`)
	check(t, test, 0, " Test Files  1 passed (1)\n      Tests  7 passed (7)\n")
	check(t, "pnpm vitest run", 0, " Test Files  14 passed (14)\n      Tests  88 passed (88)\n")
	t.Answer("Fixed. The discount was rounded on each line, and it is now rounded once on the subtotal. All 88 tests pass.")
	h.keep(t)
}
