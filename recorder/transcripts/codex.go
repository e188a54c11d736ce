package transcripts

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder"
)

func codexFormat() format {
	return format{
		client: "codex",
		recognises: func(line jsontree.Object) bool {
			kind := line.Text("type")
			return line.Get("payload") != nil && (kind == "session_meta" || kind == "turn_context" || kind == "response_item" || kind == "event_msg")
		},
		kinds:   []string{"session_meta", "turn_context", "response_item", "event_msg", "compacted"},
		billing: []string{`"token_count"`, `"session_meta"`, `"turn_context"`},
		parser: func(c *conversion) parser {
			return &codex{thread: c.newThread("", ""), quotas: map[string]recorder.Quota{}}
		},
	}
}

type codexEntry struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Payload   struct {
		Type         string         `json:"type"`
		ID           string         `json:"id"`
		ForkedFromID string         `json:"forked_from_id"`
		Source       jsontext.Value `json:"source"`
		Model        string         `json:"model"`
		Summary      jsontext.Value `json:"message"`

		Role      string         `json:"role"`
		Content   content        `json:"content"`
		CallID    string         `json:"call_id"`
		Namespace string         `json:"namespace"`
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
		Input     jsontext.Value `json:"input"`
		Action    jsontext.Value `json:"action"`
		Output    content        `json:"output"`

		Info *struct {
			Total codexTokens `json:"total_token_usage"`
			Last  codexTokens `json:"last_token_usage"`
		} `json:"info"`
		RateLimits struct {
			Primary   codexWindow `json:"primary"`
			Secondary codexWindow `json:"secondary"`
		} `json:"rate_limits"`
	} `json:"payload"`
}

// codexTokens counts what was cached as input too, and reasoning as output.
type codexTokens struct {
	Input      int `json:"input_tokens"`
	CacheRead  int `json:"cached_input_tokens"`
	CacheWrite int `json:"cache_write_input_tokens"`
	Output     int `json:"output_tokens"`
}

type codexWindow struct {
	UsedPercent float64 `json:"used_percent"`
	Minutes     int     `json:"window_minutes"`
	ResetsAt    int64   `json:"resets_at"`
}

type codex struct {
	*thread
	origin string // the session that this one began as
	model  string
	total  codexTokens
	prompt int // of the last request
	quotas map[string]recorder.Quota
}

// read takes words from response_item lines; event_msg lines repeat them.
func (c *codex) read(line []byte) error {
	e, err := decode[codexEntry](line)
	if err != nil {
		// Events of other kinds use the same keys in their own ways.
		if members, _ := jsontree.ParseObject(line); members.Text("type") == "event_msg" && members.Text("payload", "type") != "token_count" {
			return nil
		}
		return err
	}
	c.now = e.Timestamp
	switch p := &e.Payload; e.Type + "/" + p.Type {
	case "session_meta/":
		source, _ := jsontree.ParseObject(p.Source)
		parent := source.Text("subagent", "thread_spawn", "parent_thread_id")
		if c.origin == "" { // later ones are those of its ancestors, copied
			c.header.Parent, c.forked = parent, cmp.Or(p.ForkedFromID, parent) != ""
		}
		c.origin = cmp.Or(p.ForkedFromID, parent, p.ID)
	case "turn_context/":
		c.model = p.Model
	case "compacted/":
		c.compact(c.prompt, jsontree.Unquote(p.Summary))
	case "response_item/message":
		c.say(speakerOf(p.Role), p.Content...)
	case "response_item/function_call":
		arguments := p.Arguments
		if inner := jsontext.Value(jsontree.Unquote(arguments)); inner.IsValid(jsontree.Lenient) {
			arguments = inner
		}
		if strings.HasPrefix(p.Namespace, "mcp__") {
			p.Name = strings.TrimSuffix(p.Namespace, "__") + "__" + p.Name
		}
		c.call(p.CallID, p.Name, arguments)
	case "response_item/custom_tool_call":
		c.call(p.CallID, p.Name, p.Input)
	case "response_item/local_shell_call":
		c.call(p.CallID, "local_shell", p.Action)
	case "response_item/function_call_output", "response_item/custom_tool_call_output":
		c.answer(p.CallID, p.Output, false)
	case "event_msg/token_count":
		if p.Info != nil {
			c.count(p.Info.Total, p.Info.Last)
		}
		c.readQuota(p.RateLimits.Primary)
		c.readQuota(p.RateLimits.Secondary)
	}
	return nil
}

func speakerOf(role string) recorder.Speaker {
	switch role {
	case "user":
		return recorder.FromUser
	case "assistant":
		return recorder.FromAgent
	}
	return recorder.FromHost
}

// count bills what the running total grew by, so a repeated count is no request.
func (c *codex) count(total, last codexTokens) {
	grown := codexTokens{total.Input - c.total.Input, total.CacheRead - c.total.CacheRead, total.CacheWrite - c.total.CacheWrite, total.Output - c.total.Output}
	if min(grown.Input, grown.CacheRead, grown.CacheWrite, grown.Output) < 0 { // the total started again
		grown = last
	}
	if c.forked && c.total == (codexTokens{}) { // a fork may go on from its parent's total
		grown = last
	}
	c.total, c.prompt = total, cmp.Or(grown.Input, c.prompt)
	c.charge(recorder.Usage{
		ID: fmt.Sprintf("%s/%d/%d/%d", cmp.Or(c.origin, c.header.Name), total.Input, total.CacheRead, total.Output), Model: c.model,
		Input: max(0, grown.Input-grown.CacheRead-grown.CacheWrite), CacheRead: grown.CacheRead, CacheWrite: grown.CacheWrite, Output: grown.Output,
	})
	c.settle()
}

func (c *codex) readQuota(w codexWindow) {
	quota := recorder.Quota{Window: fmt.Sprintf("%d_minute", w.Minutes), UsedPercent: w.UsedPercent}
	switch time.Duration(w.Minutes) * time.Minute {
	case 0:
		return
	case 5 * time.Hour:
		quota.Window = "five_hour"
	case 7 * 24 * time.Hour:
		quota.Window = "seven_day"
	}
	if w.ResetsAt > 0 {
		quota.ResetsAt = time.Unix(w.ResetsAt, 0).UTC()
	}
	if c.quotas[quota.Window] != quota {
		c.quotas[quota.Window] = quota
		c.add(recorder.Line{From: recorder.FromHost, Quota: &quota})
	}
}
