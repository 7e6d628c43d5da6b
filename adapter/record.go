package adapter

import (
	"cmp"
	"fmt"
	"time"
)

// DefaultInheritedLimit is how many inherited spans a session exports unless
// told otherwise.
const DefaultInheritedLimit = 200

// Kind is a span's OpenInference kind.
type Kind string

// The kinds.
const (
	KindAgent Kind = "AGENT"
	KindChain Kind = "CHAIN"
	KindLLM   Kind = "LLM"
	KindTool  Kind = "TOOL"
)

// StatusCode is a span's OpenTelemetry status.
type StatusCode string

// The status codes.
const (
	StatusOK    StatusCode = "STATUS_CODE_OK"
	StatusError StatusCode = "STATUS_CODE_ERROR"
	StatusUnset StatusCode = "STATUS_CODE_UNSET"
)

// Status says whether a span succeeded. Message holds no session text.
type Status struct {
	Code    StatusCode `json:"code"`
	Message string     `json:"message"`
}

// A Record is a span as exported: one line of `codexd export --format spans`.
type Record struct {
	TraceID      string     `json:"trace_id"`
	SpanID       string     `json:"span_id"`
	ParentSpanID string     `json:"parent_span_id"`
	Name         string     `json:"name"`
	Kind         Kind       `json:"kind"`
	StartTime    *time.Time `json:"start_time"`
	EndTime      *time.Time `json:"end_time"`
	Status       Status     `json:"status"`
	Attributes   Attributes `json:"attributes"`
}

// Records returns the root span and then every other, in step order. At most
// inheritedLimit of them are inherited, an ancestor's turns taking precedence
// over compactions; a limit of 0 keeps all.
func (t Transcript) Records(inheritedLimit int) []Record {
	count := map[Inheritance]int{}
	for _, s := range t.spans {
		count[s.Inherited]++
	}
	inherited := count[FromPrefix] + count[FromCompaction]
	kept := inherited
	if inheritedLimit > 0 {
		kept = min(inherited, inheritedLimit)
	}
	prefix := min(count[FromPrefix], kept)
	room := map[Inheritance]int{"": count[""], FromPrefix: prefix, FromCompaction: kept - prefix}

	records := []Record{t.root(kept, inherited-kept)}
	for _, s := range t.spans {
		if room[s.Inherited] > 0 {
			room[s.Inherited]--
			records = append(records, t.Session.Record(s))
		}
	}
	return records
}

func (t Transcript) root(inherited, omitted int) Record {
	s := t.Session
	var file string
	if len(s.Files) > 0 {
		file = s.Files[0]
	}
	r := s.newRecord("session", KindAgent, s.agentName(), file, 1)
	r.SpanID = RootID(s.ID)
	r.StartTime = cmp.Or(s.StartedAt, s.CreatedAt)
	r.EndTime = cmp.Or(s.EndedAt, r.StartTime)

	a := &r.Attributes
	if c := t.Counter; c != nil {
		a.set(AttrTotalTokens, c.Total)
		a.count(AttrTotalInputTokens, c.Input)
		a.count(AttrTotalOutputTokens, c.Output)
		a.count(AttrTotalReasoningTokens, c.Reasoning)
		a.count(AttrTotalCachedInputTokens, c.Cached)
		a.set(AttrTotalTokensSource, TotalTokensSource)
		if c.At != 0 {
			a.set(AttrTotalTokensAsOf, c.At.Time().Format(time.RFC3339Nano))
		}
	}
	a.set(AttrInheritedSpanCount, int64(inherited))
	a.set(AttrInheritedSpansOmitted, int64(omitted))
	role := "operator"
	if s.Child {
		role = "child"
	}
	a.set(AttrSessionRole, role)
	a.text(AttrParentSessionID, string(s.ParentID))
	a.text(AttrForkedFromID, string(s.ForkedFromID))
	a.count(AttrOwnTokens, s.OwnTokens)
	return r
}

// Record returns one of the session's spans as exported.
func (s Session) Record(span Span) Record {
	name, kind := span.nameAndKind()
	agent := s.agentName()
	if child := span.Subagent; child != nil {
		agent = cmp.Or(child.Path, child.Nickname, child.ThreadID)
	}
	r := s.newRecord(name, kind, agent, span.File, span.Line)
	r.SpanID, r.ParentSpanID = span.ID(), span.ParentID()
	r.StartTime, r.EndTime = span.Start.OrNil(), max(span.Start, span.End).OrNil()
	r.Status = span.status()
	span.describe(&r.Attributes)
	return r
}

func (s Session) agentName() string { return string(cmp.Or(s.AgentPath, s.AgentName, "codex")) }

func (s Session) newRecord(name string, kind Kind, agent, file string, line int) Record {
	const usualAttributes = 16
	return Record{
		TraceID: TraceID(s.ID), Name: name, Kind: kind, Status: Status{Code: StatusUnset},
		Attributes: append(make(Attributes, 0, usualAttributes), Attributes{
			{AttrSessionID, s.ID},
			{AttrSpanKind, string(kind)},
			{AttrServiceName, "codex"},
			{AttrAgentName, agent},
			{AttrSourceFile, file},
			{AttrSourceLine, int64(line)},
		}...),
	}
}

func (s Span) nameAndKind() (string, Kind) {
	switch s.Type {
	case TypePrompt:
		return "user.prompt", KindChain
	case TypeReply:
		return "message.assistant", KindChain
	case TypeResponse:
		return "llm.turn", KindLLM
	case TypeTool:
		return "tool." + s.Call.Name, KindTool
	case TypeNested:
		return "nested." + s.Call.Name, KindChain
	case TypeTurn:
		return "session.turn", KindChain
	case TypeSubagent:
		return "subagent.lifecycle", KindAgent
	case TypeCompaction:
		return "session.compacted", KindChain
	}
	return string(s.Type), KindChain
}

func (s Span) status() Status {
	outcome, detail := OutcomeOK, ""
	switch {
	case s.Call != nil:
		outcome = s.Call.Outcome
		if code := s.Call.ExitCode; code != nil {
			detail = fmt.Sprintf("exit code %d", *code)
		}
	case s.Turn != nil:
		outcome, detail = s.Turn.Outcome, s.Turn.ErrorKind
	case s.Subagent != nil:
		outcome = OutcomeUnknown // the child's own session says how it fared
	}
	switch {
	case outcome.IsError():
		return Status{StatusError, cmp.Or(detail, string(outcome))}
	case outcome == OutcomeOK:
		return Status{Code: StatusOK}
	}
	return Status{Code: StatusUnset}
}

func (s Span) describe(a *Attributes) {
	switch s.Type {
	case TypePrompt:
		a.set(AttrContent, s.Text)
		a.set(AttrActor, string(s.Prompt.Actor))
		a.text(AttrPromptForm, string(s.Prompt.Form))
		a.text(AttrSkill, s.Prompt.Skill)
		a.text(AttrQuestion, s.Prompt.Question)
	case TypeReply:
		a.set(AttrContent, s.Text)
		a.text(AttrPhase, s.Phase)
	case TypeResponse:
		a.text(AttrModelName, s.Model)
		if u := s.Response.Usage; u != nil {
			a.set(AttrPromptTokens, u.Input)
			a.set(AttrCompletionTokens, u.Output)
			a.count(AttrCachedTokens, u.Cached)
			a.count(AttrReasoningTokens, u.Reasoning)
		}
		a.text(AttrServiceTier, s.Response.Tier)
		if s.Response.ContextWindow > 0 {
			a.set(AttrContextWindow, s.Response.ContextWindow)
		}
	case TypeTool:
		a.set(AttrToolName, s.Call.Name)
		s.Call.describe(a)
	case TypeNested:
		s.Call.describe(a)
	case TypeTurn:
		a.set(AttrTurnOutcome, string(s.Turn.Outcome))
		a.text(AttrTurnErrorKind, s.Turn.ErrorKind)
		a.text(AttrContent, s.Turn.Error)
	case TypeSubagent:
		a.set(AttrSynthesized, true)
		a.set(AttrSynthesizedFrom, s.Subagent.From)
		a.set(AttrSubagentType, s.Subagent.Kind())
		a.set(AttrSubagentThreadID, s.Subagent.ThreadID)
	case TypeCompaction:
		a.text(AttrContent, s.Text)
		a.text(AttrCompactionWindowID, s.Compaction.WindowID)
		a.count(AttrCompactionWindowNumber, s.Compaction.WindowNumber)
	}
	a.text(AttrTurnID, s.TurnID)
	if s.RolledBack || s.Type == TypePrompt {
		a.set(AttrRolledBack, s.RolledBack)
	}
	a.flag(AttrInherited, IsInherited(s))
	a.text(AttrInheritedSource, string(s.Inherited))
}

func (c *Call) describe(a *Attributes) {
	a.set(AttrInput, c.Input)
	if c.Output != "" || c.OutputOffset != 0 {
		a.set(AttrOutput, c.Output)
	}
	a.text(AttrToolCallID, c.ID)
	a.set(AttrToolOutcome, string(c.Outcome))
	a.count(AttrToolExitCode, c.ExitCode)
	a.set(AttrToolBenign, c.Benign)
	a.flag(AttrToolPoll, c.Poll)
	a.count(AttrToolDurationMS, c.DurationMS)
}
