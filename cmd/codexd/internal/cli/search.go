package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/cmd/codexd/internal/resume"
	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/search"
)

const defaultLimit = 20

func searchCommand(a *app) *cobra.Command {
	var q search.Query
	cmd := &cobra.Command{
		Use:     "search [QUERY…]",
		GroupID: groupFind,
		Short:   "Find what you asked",
		Long: `Find what you asked. All words must match, in any order, case, accent and
inflection. "a phrase" matches words together, -word leaves out, and prefix*
matches a start. With no query, the newest turns are listed.

The exit code is 1 if nothing is found.`,
		Example: `  codexd search flaky test
  codexd search "what did I ask about retries yesterday"
  codexd search '"rate limit"' -redis --here
  codexd search --in commands -- --dry-run`,
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&q.In), "in", string(search.InPrompts), "search in `WHAT`: prompts, replies, commands or all")
	flags.StringVar((*string)(&q.Inherited), "inherited", string(search.Include), "`MODE` for turns carried as context: include, exclude or only")
	flags.StringVar((*string)(&q.Sort), "sort", string(search.ByRelevance), "`ORDER`: relevance or recent")
	flags.BoolVar(&q.Literal, "literal", false, "read no question, and forgive no typo")
	flags.IntVar(&q.Limit, "limit", defaultLimit, "show at most `N` hits; 0 for all")
	filters := addFilters(cmd)
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `codexd search --help`, or put it after -- to search for it", err)
	})
	cmd.RunE = a.withClient(func(cmd *cobra.Command, client *daemon.Client, args []string) (err error) {
		if q.Filter, err = filters.filter(); err != nil {
			return err
		}
		if err := checkLimit(q.Limit); err != nil {
			return err
		}
		q.Text = strings.Join(args, " ")
		result, err := client.Search(cmd.Context(), q)
		if err != nil {
			return err
		}
		return a.printResult(result)
	})
	return cmd
}

// protectQuery moves the words of a search behind "--", so that -word reaches
// the query instead of being taken for flags.
func protectQuery(root *cobra.Command, args []string) []string {
	command, _, err := root.Find([]string{"search"})
	if err != nil {
		return args
	}
	var flags, words []string
	for i := 0; i < len(args); i++ {
		name, isFlag := strings.CutPrefix(args[i], "--")
		switch {
		case args[i] == "--":
			words, i = append(words, args[i+1:]...), len(args)
		case isFlag && !strings.Contains(strings.Split(name, "=")[0], " "), args[i] == "-h":
			flags = append(flags, args[i])
			if flag := command.Flag(name); flag != nil && flag.NoOptDefVal == "" {
				if i++; i == len(args) {
					return args // cobra will say that its value is missing
				}
				flags = append(flags, args[i])
			}
		default:
			words = append(words, args[i])
		}
	}
	if len(words) == 0 || words[0] != command.Name() {
		return args
	}
	return append(append(append([]string{words[0]}, flags...), "--"), words[1:]...)
}

func (a *app) printResult(result search.Result) error {
	for _, note := range result.Notes {
		a.notices.Say(note)
	}
	if len(result.Hits) == 0 {
		a.notices.Say("nothing found")
		return exitCode(exitNegative)
	}
	if a.json {
		return printJSON(a.out, result.Hits)
	}
	now := time.Now()
	for i, hit := range result.Hits {
		if i > 0 {
			a.out.Printf("\n")
		}
		printHit(a.out, hit, now)
	}
	if result.More {
		return a.sayMore()
	}
	return nil
}

// sayMore says, below what was printed, that the limit left some out.
func (a *app) sayMore() error {
	err := a.out.Flush()
	if err == nil {
		a.notices.Say("there are more; --limit 0 shows all")
	}
	return err
}

func printHit(out *term.Printer, hit search.Hit, now time.Time) {
	head := []string{
		out.Styled(term.Cyan, term.Line(adapter.ShortID(hit.SessionID))),
		out.Styled(term.Dim, term.Ago(hit.Time, now)),
		out.Styled(term.Green, cmp.Or(term.Path(string(hit.Cwd)), term.Unknown)),
	}
	if hit.SessionName != "" {
		head = append(head, out.Styled(term.Bold, term.Line(string(hit.SessionName))))
	}
	for _, mark := range hitMarks(hit) {
		head = append(head, out.Styled(term.Yellow, "["+mark+"]"))
	}
	out.Paragraph("", strings.Join(head, "  "))

	var snippet strings.Builder
	at := 0
	for _, r := range hit.Highlights {
		snippet.WriteString(term.Text(hit.Snippet[at:r[0]]) + out.Styled(term.Match, hit.Snippet[r[0]:r[1]]))
		at = r[1]
	}
	out.Paragraph("  ", snippet.String()+term.Text(hit.Snippet[at:]))
	out.Printf("  %s\n", out.Styled(term.Dim, resumeLine(hit))) // unbroken, to be pasted
}

func hitMarks(hit search.Hit) (marks []string) {
	for _, mark := range []struct {
		holds bool
		text  string
	}{
		{hit.Role != search.RolePrompt, string(hit.Role)},
		{hit.Inherited, "inherited"},
		{hit.RolledBack, "rolled back"},
		{hit.Archived, "archived"},
		{hit.SourceMissing, "source missing"},
		{!hit.Inherited && len(hit.InheritedBy) > 0, "in " + term.Count(len(hit.InheritedBy), "other session")},
	} {
		if mark.holds {
			marks = append(marks, mark.text)
		}
	}
	return marks
}

// resumeLine returns the command that gets back to a hit's session.
func resumeLine(hit search.Hit) string {
	return resume.Hint{SessionID: hit.SessionID, ResumeID: hit.ResumeID, Archived: hit.Archived, SourceMissing: hit.SourceMissing}.String()
}
