package cli

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/codexd/codexd/cmd/codexd/internal/term"
	"github.com/codexd/codexd/cmd/codexd/internal/transcript"
	"github.com/codexd/codexd/daemon"
	"github.com/codexd/codexd/index/report"
)

// printPages starts the pager once there is something to show, so that a mistake
// or a notice is not hidden behind it.
func (s *show) printPages(printer *transcript.Printer, pages iter.Seq2[daemon.Page, error]) (err error) {
	var pager *term.Pager
	wantsPager := s.out.Terminal && !s.noPager && !s.json
	for page, failure := range pages {
		if err = failure; err != nil {
			break
		}
		if wantsPager {
			s.notices.Done()
			if pager, err = term.StartPager(s.out); err != nil {
				return fmt.Errorf("%w; mend it, or give --no-pager", err)
			}
			if wantsPager = false; pager != nil {
				printer.Out = pager.Printer
			}
		}
		if s.print(printer, page) != nil {
			break // The reader has gone, which the last flush will report.
		}
	}
	if err == nil {
		printer.Finish()
	}
	if pager != nil {
		return cmp.Or(pager.Wait(), err)
	}
	return err
}

func (s *show) print(printer *transcript.Printer, page daemon.Page) error {
	if s.full {
		page.Transcript = s.expand(page.Transcript)
	} else if !s.json && s.out.Width == 0 {
		page.Transcript = transcript.WholeCommands(page.Transcript)
	}
	if s.redact {
		page.Transcript = report.RedactPart(page.Transcript)
	}
	if !s.json {
		printer.Print(page)
	} else if err := printSpans(s.out, page.Transcript); err != nil {
		return err
	}
	return printer.Out.Flush()
}
