package transcripts

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder"
)

// A content is a message's blocks. Every host also writes one as a bare string.
type content []block

// A block has the fields of all hosts' blocks. Large strings stay as JSON,
// since most are only copied.
type block struct {
	Type string         `json:"type"`
	Text jsontext.Value `json:"text"`

	// A call.
	ID        string         `json:"id"`
	Name      string         `json:"name"`
	Input     jsontext.Value `json:"input"`
	Arguments jsontext.Value `json:"arguments"`

	// A result.
	ToolUseID string  `json:"tool_use_id"`
	Content   content `json:"content"`
	IsError   bool    `json:"is_error"`

	// An image, as pi, Codex and Claude Code write it.
	Data     string         `json:"data"`
	MIMEType string         `json:"mimeType"`
	ImageURL string         `json:"image_url"`
	Source   jsontext.Value `json:"source"`
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (c *content) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	switch d.PeekKind() {
	case '"':
		text, err := d.ReadValue()
		*c = content{{Type: "text", Text: text.Clone()}}
		return err
	case '{':
		var wrapper block
		err := json.UnmarshalDecode(d, &wrapper)
		*c = wrapper.Content
		return err
	}
	return json.UnmarshalDecode(d, (*[]block)(c))
}

// result returns the content as the result of an MCP call.
func (c content) result(isError bool) jsontext.Value {
	blocks := make([]jsontext.Value, 0, len(c))
	for _, b := range c {
		if b.Text.Kind() == '"' {
			blocks = append(blocks, jsontree.Object{member("type", "text"), {Name: "text", Value: b.Text}}.JSON())
		} else if mimeType, data := b.image(); data != "" {
			blocks = append(blocks, jsontree.Object{member("type", "image"), member("mimeType", mimeType), member("data", data)}.JSON())
		}
	}
	result := jsontree.Object{{Name: "content", Value: jsontree.Array(blocks)}}
	if isError {
		result = result.With("isError", jsontext.Value("true"))
	}
	return result.JSON()
}

func (b block) image() (mimeType, data string) {
	switch b.Type {
	case "image":
		source, _ := jsontree.ParseObject(b.Source)
		return cmp.Or(b.MIMEType, source.Text("media_type")), cmp.Or(b.Data, source.Text("data"))
	case "input_image":
		mimeType, data, _ = strings.Cut(strings.TrimPrefix(b.ImageURL, "data:"), ";base64,")
	}
	return mimeType, data
}

func member(name, text string) jsontree.Member {
	return jsontree.Member{Name: name, Value: jsontree.Quote(text)}
}

// splitTool reads mcp__SERVER__TOOL and SERVER__TOOL. Any other tool is the host's own.
func splitTool(name string) (server, tool string) {
	if server, tool, ok := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__"); ok && server != "" {
		return server, tool
	}
	return recorder.Builtin, name
}

// hostOpenings start what hosts write in the user's name.
var hostOpenings = []string{
	"<system-reminder>", "<local-command-", "<bash-stdout>", "<bash-stderr>", "<task-notification>", "<ide_",
	"<user-prompt-submit-hook>", "[Request interrupted",
	"<environment_context>", "<user_instructions>", "<turn_aborted>", "<skill>", "<subagent_notification>", "# AGENTS.md instructions",
}

// attribute says who wrote a text of the user's role, and gives a slash
// command back the form in which it was typed.
func attribute(text string) (recorder.Speaker, string) {
	trimmed := strings.TrimSpace(text)
	if strings.HasPrefix(trimmed, "<command-") {
		return recorder.FromUser, strings.TrimSpace(element(text, "command-name") + " " + element(text, "command-args"))
	}
	for _, opening := range hostOpenings {
		if strings.HasPrefix(trimmed, opening) {
			return recorder.FromHost, text
		}
	}
	return recorder.FromUser, text
}

func element(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	text, _, _ = strings.Cut(text, "</"+tag+">")
	return text
}
