package strategies

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

// A Result is the result of a tools/call. Members that it has no field for,
// such as _meta, are carried as written.
type Result struct {
	Blocks     []Block
	Structured jsontext.Value // structuredContent, or nil
	IsError    bool

	members jsontree.Object
}

// A Block is one item of a result's content.
type Block struct {
	Type string // "text", "image", "audio", "resource" or "resource_link"
	Text string // of a text block or an embedded text resource

	members jsontree.Object
	apart   bool // structured content made into text, which is rendered on its own
}

// TextResult returns a result of text blocks.
func TextResult(texts ...string) Result {
	var r Result
	for _, text := range texts {
		r.Blocks = append(r.Blocks, Block{Type: "text", Text: text})
	}
	return r
}

// ErrorResult returns a result that tells the model of a fault.
func ErrorResult(text string) Result {
	r := TextResult(text)
	r.IsError = true
	return r
}

// ParseResult reads the result member of a response. It keeps data's memory.
func ParseResult(data []byte) (Result, error) {
	members, err := jsontree.ParseObject(data)
	if err != nil {
		return Result{}, fmt.Errorf("tool result: %w", err)
	}
	r := Result{IsError: members.Get("isError").Kind() == 't', members: members}
	if structured := members.Get("structuredContent"); structured.Kind() != 'n' {
		r.Structured = structured
	}
	content := members.Get("content")
	if content == nil || content.Kind() == 'n' {
		return r, nil
	}
	blocks, err := jsontree.ParseArray(content)
	if err != nil {
		return Result{}, fmt.Errorf("tool result's content: %w", err)
	}
	for _, data := range blocks {
		members, err := jsontree.ParseObject(data)
		if err != nil {
			return Result{}, fmt.Errorf("tool result's content: %w", err)
		}
		block := Block{Type: members.Text("type"), members: members}
		switch block.Type {
		case "text":
			block.Text = members.Text("text")
		case "resource":
			block.Text = members.Text("resource", "text")
		}
		r.Blocks = append(r.Blocks, block)
	}
	return r, nil
}

// Text returns the result's text blocks and text resources, a line apart, or
// its structured content if it has no text.
func (r Result) Text() string {
	var texts []string
	for _, block := range r.Blocks {
		if block.Text != "" {
			texts = append(texts, block.Text)
		}
	}
	if len(texts) == 0 && r.Structured != nil {
		return jsontree.Compact(r.Structured)
	}
	return strings.Join(texts, "\n")
}

// JSON returns the result's encoding.
func (r Result) JSON() jsontext.Value {
	blocks := make([]jsontext.Value, len(r.Blocks))
	for i, block := range r.Blocks {
		blocks[i] = block.JSON()
	}
	members := r.members.With("content", jsontree.Array(blocks))
	if r.Structured == nil {
		members = members.Without("structuredContent")
	} else {
		members = members.With("structuredContent", r.Structured)
	}
	if r.IsError {
		members = members.With("isError", jsontext.Value("true"))
	}
	return members.JSON()
}

// JSON returns the block's encoding.
func (b Block) JSON() jsontext.Value {
	members := b.members.With("type", jsontree.Quote(b.Type))
	switch {
	case b.Type == "text":
		members = members.With("text", jsontree.Quote(b.Text))
	case b.Type == "resource" && b.Text != "":
		resource, _ := jsontree.ParseObject(members.Get("resource"))
		members = members.With("resource", resource.With("text", jsontree.Quote(b.Text)).JSON())
	}
	return members.JSON()
}

// withText returns r with one text in place of all its text blocks.
func (r Result) withText(text string) Result {
	first := slices.IndexFunc(r.Blocks, func(b Block) bool { return b.Text != "" })
	if first < 0 {
		r.Blocks = append(slices.Clip(r.Blocks), Block{Type: "text", Text: text})
		return r
	}
	rest := slices.DeleteFunc(slices.Clone(r.Blocks[first+1:]), func(b Block) bool { return b.Text != "" })
	r.Blocks = append(slices.Clone(r.Blocks[:first+1]), rest...)
	r.Blocks[first].Text = text
	return r
}
