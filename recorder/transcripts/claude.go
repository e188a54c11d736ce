package transcripts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder"
)

func claudeFormat() format {
	return format{
		client: "claude-code",
		recognises: func(line jsontree.Object) bool {
			kind := line.Text("type")
			return kind != "" && cmp.Or(line.Text("sessionId"), line.Text("leafUuid"), line.Text("messageId")) != "" ||
				slices.Contains([]string{"user", "assistant"}, kind) && line.Get("message").Kind() == '{'
		},
		kinds:   []string{"user", "assistant"},
		billing: []string{`"usage"`},
		parser: func(c *conversion) parser {
			return &claude{conversion: c, agents: map[string]*thread{}, seen: map[fingerprint]*thread{}, billed: map[fingerprint]bool{}}
		},
	}
}

// claudeEntry leaves out toolUseResult and the data of progress lines: the
// model saw neither, and the usage in them is counted elsewhere.
type claudeEntry struct {
	Type             string    `json:"type"`
	Subtype          string    `json:"subtype"`
	UUID             string    `json:"uuid"`
	ParentUUID       string    `json:"parentUuid"`
	SessionID        string    `json:"sessionId"`
	AgentID          string    `json:"agentId"`
	RequestID        string    `json:"requestId"`
	Timestamp        time.Time `json:"timestamp"`
	IsSidechain      bool      `json:"isSidechain"`
	IsMeta           bool      `json:"isMeta"`
	IsCompactSummary bool      `json:"isCompactSummary"`
	CompactMetadata  struct {
		PreTokens int `json:"preTokens"`
	} `json:"compactMetadata"`
	Attachment struct {
		Type   string  `json:"type"`
		Prompt content `json:"prompt"`
	} `json:"attachment"`
	Message struct {
		ID      string  `json:"id"`
		Model   string  `json:"model"`
		Content content `json:"content"`
		Usage   struct {
			Input      int `json:"input_tokens"`
			CacheRead  int `json:"cache_read_input_tokens"`
			CacheWrite int `json:"cache_creation_input_tokens"`
			Output     int `json:"output_tokens"`
			ByLifetime struct {
				Hour int `json:"ephemeral_1h_input_tokens"`
			} `json:"cache_creation"`
		} `json:"usage"`
	} `json:"message"`
}

type claude struct {
	*conversion
	main   *thread
	agents map[string]*thread
	seen   map[fingerprint]*thread // by uuid
	billed map[fingerprint]bool    // by request
}

func (c *claude) read(line []byte) error {
	e, err := decode[claudeEntry](line)
	if err != nil {
		return err
	}
	if e.UUID != "" && c.seen[fingerprintOf(e.UUID)] != nil {
		return nil
	}
	t := c.threadOf(&e)
	c.seen[fingerprintOf(e.UUID)], t.now = t, e.Timestamp
	switch {
	case e.Type == "assistant":
		c.reply(t, &e)
	case e.Type == "user":
		from := recorder.FromUser
		if e.IsMeta || e.IsCompactSummary {
			from = recorder.FromHost
		}
		for _, b := range e.Message.Content {
			if b.Type == "tool_result" {
				t.answer(b.ToolUseID, b.Content, b.IsError)
			}
			t.say(from, b)
		}
	case e.Attachment.Type == "queued_command": // typed while the agent worked
		t.say(recorder.FromUser, e.Attachment.Prompt...)
	case e.Subtype == "compact_boundary":
		t.compact(e.CompactMetadata.PreTokens, "")
	}
	return nil
}

// threadOf finds a line's context. Old versions name no agent, and only the
// chain of parents tells one subagent from another.
func (c *claude) threadOf(e *claudeEntry) *thread {
	if !e.IsSidechain {
		if c.main == nil {
			c.main = c.newThread("", "")
		}
		return c.main
	}
	agent := e.AgentID
	if agent == "" {
		if t := c.seen[fingerprintOf(e.ParentUUID)]; e.ParentUUID != "" && t != nil && t != c.main {
			return t
		}
		// A pass for usage skips the chain, and needs only each reply's lines together.
		if agent = strconv.Itoa(len(c.agents) + 1); c.usageOnly {
			agent = e.Message.ID
		}
	}
	if c.agents[agent] == nil {
		suffix := "-agent-" + recorder.FileName(agent)
		if strings.HasSuffix(recorder.Stem(c.path), suffix[1:]) {
			suffix = ""
		}
		c.agents[agent] = c.newThread(suffix, cmp.Or(e.SessionID, recorder.Stem(c.path)))
	}
	return c.agents[agent]
}

// reply reads one block of a reply. Each has a line of its own with a copy of
// the usage, whose output grows.
func (c *claude) reply(t *thread, e *claudeEntry) {
	m := &e.Message
	if m.Model == "<synthetic>" { // an error that the host wrote in the model's place
		t.say(recorder.FromHost, m.Content...)
		return
	}
	usage := recorder.Usage{
		ID: cmp.Or(strings.Trim(m.ID+"/"+e.RequestID, "/"), e.UUID), Model: m.Model, Input: m.Usage.Input, Output: m.Usage.Output,
		CacheRead: m.Usage.CacheRead, CacheWrite: m.Usage.CacheWrite, CacheWriteHour: m.Usage.ByLifetime.Hour,
	}
	if request := fingerprintOf(usage.ID); usage.ID == "" || !c.billed[request] {
		t.settle()
		t.charge(usage)
		c.billed[request] = t.bill != nil
	} else if t.bill != nil && t.bill.Usage.ID == usage.ID && usage.Output >= t.bill.Usage.Output {
		*t.bill.Usage = usage
	}
	for _, b := range m.Content {
		if b.Type == "tool_use" {
			t.call(b.ID, b.Name, b.Input)
		}
		t.say(recorder.FromAgent, b)
	}
}
