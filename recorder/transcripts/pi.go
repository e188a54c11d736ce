package transcripts

import (
	"time"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder"
)

// piFormat is also OpenClaw's, which is built on pi.
func piFormat() format {
	return format{
		client: "openclaw",
		recognises: func(line jsontree.Object) bool {
			kind := line.Text("type")
			return kind == "session" && line.Text("id") != "" || kind == "message" && line.Text("message", "role") != ""
		},
		kinds:   []string{"message", "compaction"},
		billing: []string{`"usage"`},
		parser:  func(c *conversion) parser { return pi{c.newThread("", "")} },
	}
}

type piEntry struct {
	Type         string    `json:"type"`
	ID           string    `json:"id"`
	Timestamp    time.Time `json:"timestamp"`
	Summary      string    `json:"summary"`
	TokensBefore int       `json:"tokensBefore"`
	Message      struct {
		Role       string  `json:"role"`
		Model      string  `json:"model"`
		Content    content `json:"content"`
		ToolCallID string  `json:"toolCallId"`
		IsError    bool    `json:"isError"`
		Usage      struct {
			Input      int `json:"input"`
			CacheRead  int `json:"cacheRead"`
			CacheWrite int `json:"cacheWrite"`
			Output     int `json:"output"`
		} `json:"usage"`
	} `json:"message"`
}

type pi struct{ *thread }

// read takes the branches of the session's tree in the order written, since all were paid for.
func (p pi) read(line []byte) error {
	e, err := decode[piEntry](line)
	if err != nil {
		return err
	}
	p.now = e.Timestamp
	switch m := &e.Message; e.Type + "/" + m.Role {
	case "compaction/":
		p.compact(e.TokensBefore, e.Summary)
	case "message/user":
		p.say(recorder.FromUser, m.Content...)
	case "message/toolResult":
		p.answer(m.ToolCallID, m.Content, m.IsError)
	case "message/assistant":
		for _, b := range m.Content {
			if b.Type == "toolCall" {
				p.call(b.ID, b.Name, b.Arguments)
			}
			p.say(recorder.FromAgent, b)
		}
		// An entry's id is short, and unique only along with its time.
		p.charge(recorder.Usage{
			ID: e.ID + "/" + e.Timestamp.Format(time.RFC3339Nano), Model: m.Model,
			Input: m.Usage.Input, CacheRead: m.Usage.CacheRead, CacheWrite: m.Usage.CacheWrite, Output: m.Usage.Output,
		})
		p.settle()
	}
	return nil
}
