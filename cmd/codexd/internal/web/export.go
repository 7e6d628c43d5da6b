package web

import (
	"context"
	"io"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/adapter/codex"
	"github.com/codexd/codexd/cmd/codexd/internal/dialog"
	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/index/report"
	"github.com/codexd/codexd/live"
)

// exportedOutput is how many bytes of each output a file keeps, unless it is to be full.
const exportedOutput = 4 << 10

// An Export says what [WriteSession] writes.
type Export struct {
	Range        index.Range
	Full, Redact bool
}

// WriteSession writes a session's page as one file that runs no script and loads nothing.
func WriteSession(ctx context.Context, w io.Writer, client *daemon.Client, reference string, e Export) error {
	var reader *conversation
	for page, err := range client.Pages(ctx, reference, e.Range) {
		if err != nil {
			return err
		}
		// Secrets are masked in the whole text, since one that is cut in two is not recognised.
		if page.Transcript, _ = codex.Expand(page.Transcript); e.Redact {
			page.Transcript = report.RedactPart(page.Transcript)
		}
		if reader == nil {
			findings, err := e.writeStart(ctx, w, *client, page)
			if err != nil {
				return err
			}
			reader = &conversation{session: page.Transcript.Session, findings: findings, detail: e.detail}
		}
		if err := templates().ExecuteTemplate(w, "part", reader.part(page)); err != nil {
			return err
		}
	}
	return templates().ExecuteTemplate(w, "export-end", nil)
}

func (e Export) writeStart(ctx context.Context, w io.Writer, client daemon.Client, first daemon.Page) ([]live.Alert, error) {
	client.Hasty = true // the first page has caught up
	findings, err := findingsOf(ctx, &client, first.Transcript.Session.ID)
	if err != nil {
		return nil, err
	}
	o, err := readOverview(ctx, &client, first, findings)
	if err != nil {
		return nil, err
	}
	if o.Exported = true; e.Redact {
		o = o.redacted()
	}
	return findings, templates().ExecuteTemplate(w, "export-start", o)
}

func (e Export) detail(call *adapter.Call) *callDetail {
	d := detailOf(call)
	if !e.Full && len(d.Output) > exportedOutput {
		start, rest := dialog.Split(d.Output, exportedOutput/2)
		_, end := dialog.Split(rest, len(rest)-exportedOutput/2)
		d.Output, d.Note = start+"\n…\n"+end, "The middle of the output is left out; --full keeps it."
	}
	return d
}
