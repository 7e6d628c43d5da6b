package daemon

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/codexd/codexd/adapter"
	"github.com/codexd/codexd/index"
	"github.com/codexd/codexd/index/report"
	"github.com/codexd/codexd/live"
)

// A ReportQuery asks for one report of some sessions.
type ReportQuery struct {
	// Sessions holds references, as a person gives them. If it is empty, the report
	// covers each session that Filter selects, subagents included.
	Sessions []string     `json:"sessions,omitempty"`
	Filter   index.Filter `json:"filter"`
	Redact   bool         `json:"redact,omitempty"` // mask secrets
}

// reportRequest adds the client's settings. Without them, the daemon's apply.
type reportRequest struct {
	ReportQuery
	Settings *reportSettings `json:"settings,omitempty"`
}

type reportSettings struct {
	Prices     report.Prices            `json:"prices,omitempty"`
	QuietAfter live.Duration            `json:"quiet_after"`
	Rules      map[string]live.Settings `json:"rules,omitempty"`
}

func (c Config) reportSettings() *reportSettings {
	return &reportSettings{c.Prices, c.Alerts.QuietAfter, c.Alerts.Rules}
}

// Report says what happened in some sessions, by the client's prices and rules.
// If none is selected, its Sessions is empty.
func (c *Client) Report(ctx context.Context, q ReportQuery) (report.Report, error) {
	return reportRoute.ask(ctx, c, reportRequest{q, c.Config.reportSettings()})
}

// longestRead is about how long a report holds one view of the store. While it
// does, the store's file cannot grow.
const longestRead = 200 * time.Millisecond

var reportRoute = route[reportRequest, report.Report]{path: "/v1/report", needs: stored, handle: composeReport}

func composeReport(c *call, q reportRequest) (report.Report, error) {
	if q.Settings == nil {
		q.Settings = c.config.reportSettings()
	}
	rules, err := live.NewRules(live.Config{QuietAfter: q.Settings.QuietAfter, Rules: q.Settings.Rules})
	if err != nil {
		return report.Report{}, badRequest(err)
	}
	var ids []string
	err = c.read(func(v *index.View) (err error) {
		ids, err = q.choose(v)
		return err
	})
	builder := report.NewBuilder(q.Settings.Prices)
	for err == nil && len(ids) > 0 {
		err = c.read(func(v *index.View) error {
			for began := time.Now(); len(ids) > 0 && time.Since(began) < longestRead; ids = ids[1:] {
				if err := addToReport(builder, v, rules, ids[0], q.Redact); err != nil {
					return err
				}
			}
			return c.ctx.Err()
		})
	}
	return builder.Report(), err
}

// choose returns the ids of the sessions named, or else of those selected, oldest first.
func (q ReportQuery) choose(v *index.View) (ids []string, _ error) {
	for _, reference := range q.Sessions {
		session, err := v.Resolve(reference)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, session.ID) {
			ids = append(ids, session.ID)
		}
	}
	if len(ids) > 0 {
		return ids, nil
	}
	sessions, err := v.Each(index.Listing{Filter: q.Filter, All: true})
	if err != nil {
		return nil, err
	}
	for session := range sessions {
		ids = append(ids, session.ID)
	}
	slices.Reverse(ids)
	return ids, nil
}

func addToReport(builder *report.Builder, v *index.View, rules *live.Rules, id string, redact bool) error {
	session := v.Session(id)
	if session == nil {
		return nil // It has been forgotten since it was chosen.
	}
	spans, err := v.Spans(session, index.Range{OwnFiles: true})
	if err == nil {
		builder.AddSpans(session.Session, spans, FindingsOf(replayRules(v, rules, session)), redact)
	}
	return err
}

func replayRules(v *index.View, rules *live.Rules, s *index.Session) []live.Alert {
	var subagents []adapter.Transcript
	for _, subagent := range v.Subagents(adapter.InstantOf(*cmp.Or(s.StartedAt, &time.Time{})))(s.ID) {
		subagents = append(subagents, v.Transcript(subagent))
	}
	return rules.Analyze(time.Now(), v.Transcript(s), subagents...)
}

// FindingsOf returns alerts as a report gives them.
func FindingsOf(alerts []live.Alert) []report.Finding {
	var findings []report.Finding
	for _, alert := range alerts {
		findings = append(findings, report.Finding{
			SessionID: alert.SessionID, Rule: alert.Rule, Severity: string(alert.Severity),
			Title: alert.Title, Claim: alert.Claim, Action: alert.Action, SpanIDs: alert.SpanIDs, FiredAt: alert.FiredAt,
		})
	}
	return findings
}
