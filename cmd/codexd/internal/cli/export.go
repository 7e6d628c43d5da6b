package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/cmd/codexd/internal/layout"
	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/index/report"
)

// An export is the flags of one export command.
type export struct {
	*app
	otlpFlags
	format, scope     string
	all, full, redact bool
}

func exportCommand(a *app) *cobra.Command {
	e := &export{app: a}
	cmd := &cobra.Command{
		Use:     "export SESSION…|--all",
		GroupID: groupReview,
		Short:   "Print sessions in a format for other tools, or send them over OTLP",
		Example: `  codexd export last --format trajectory
  codexd export last --scope latest --format markdown --redact
  codexd export --all --since 7d --endpoint http://localhost:4318`,
	}
	flags := cmd.Flags()
	flags.BoolVar(&e.all, "all", false, "export every session that the filters select, subagents too")
	flags.StringVar(&e.format, "format", "", "`FORMAT`: spans (the default), otlp, trajectory, evidence or markdown")
	flags.StringVar(&e.scope, "scope", "all", "`SCOPE`: all, latest, or turn= and a turn's id or number")
	flags.BoolVar(&e.full, "full", false, "replace excerpts with the whole text, from Codex's files")
	flags.BoolVar(&e.redact, "redact", false, "mask secrets")
	e.addOTLPFlags(cmd)
	filters := addFilters(cmd)
	cmd.RunE = a.withClient(func(cmd *cobra.Command, client *daemon.Client, args []string) error {
		ctx := cmd.Context()
		scope, err := report.ParseScope(e.scope)
		if err != nil {
			return err
		}
		write, finish, err := e.writer(ctx, client)
		if err != nil {
			return err
		}
		references, err := chooseSessions(ctx, client, args, e.all, filters)
		if err != nil {
			return err
		}
		for transcript, err := range client.Transcripts(ctx, references) {
			if err != nil {
				return err
			}
			part, err := scope.Apply(transcript)
			if err == nil {
				err = write(e.prepare(part))
			} else if len(args) != 1 {
				a.notices.Say(fmt.Sprintf("skipped session %s, which has no turn %s", adapter.ShortID(transcript.Session.ID), strings.TrimPrefix(e.scope, "turn=")))
				continue
			}
			if err != nil {
				return err
			}
		}
		return finish()
	})
	return cmd
}

func (e *export) prepare(t adapter.Transcript) adapter.Transcript {
	if e.full {
		t = e.expand(t)
	}
	if e.redact {
		t = report.Redact(t)
	}
	return t
}

// writer returns what to do with each session, and what to do after the last.
func (e *export) writer(ctx context.Context, client *daemon.Client) (write func(adapter.Transcript) error, finish func() error, err error) {
	limit, finish := client.Config.Export.InheritedLimit, func() error { return nil }
	switch {
	case e.sends() && (e.format == "" || e.format == "otlp"):
		return e.sender(ctx, client.Config)
	case e.format == "otlp":
		write, err = e.otlpPrinter(limit)
	case e.sends() || e.text != "":
		err = errors.New("--endpoint, --send and --text go with --format otlp only")
	case e.format == "" || e.format == "spans":
		write = func(t adapter.Transcript) error { return printJSON(e.out, t.Records(limit)) }
	case e.format == "trajectory":
		write = func(t adapter.Transcript) error { return e.out.JSON(report.TrajectoryOf(t)) }
	case e.format == "evidence":
		analyzer := client.Analyzer()
		write = func(t adapter.Transcript) error {
			findings, err := findingsOf(ctx, analyzer, t)
			if err != nil {
				return err
			}
			return e.out.JSON(report.EvidenceOf(t, findings))
		}
	case e.format == "markdown" && e.json:
		err = errors.New("--format markdown is not JSON; leave out --json, or use --format trajectory")
	case e.format == "markdown":
		write = func(t adapter.Transcript) error { return layout.WriteTranscript(e.out, t, time.Local) }
	default:
		err = fmt.Errorf("--format cannot be %q; use spans, otlp, trajectory, evidence or markdown", e.format)
	}
	return write, finish, err
}

// chooseSessions returns the sessions named, or else those that the filters
// select, oldest first.
func chooseSessions(ctx context.Context, client *daemon.Client, named []string, all bool, filters *filterFlags) ([]string, error) {
	filter, err := filters.filter()
	filtered := all || filter != index.Filter{}
	switch {
	case err != nil:
		return nil, err
	case len(named) > 0 && filtered:
		return nil, errors.New("name sessions, or select them with --all and filters, but not both")
	case len(named) > 0:
		return named, nil
	case !filtered:
		return nil, errors.New("name a session (an id, its start or end, a name, or last), or give --all")
	}
	rows, err := client.Sessions(ctx, index.Listing{Filter: filter, All: true})
	client.Hasty = true // it has just caught up
	ids := make([]string, 0, len(rows))
	for _, row := range slices.Backward(rows) {
		ids = append(ids, row.ID)
	}
	return ids, err
}
