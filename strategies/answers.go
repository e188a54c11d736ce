package strategies

import (
	"context"
	"sync"

	"github.com/tare/tare/strategies/internal/inspect"
	"github.com/tare/tare/strategies/internal/records"
	"github.com/tare/tare/strategies/internal/render"
)

// answer replies to one kind of request. Nothing that it returns is shortened again.
func (s *saver) answer(ctx context.Context, r request, original Original) (Result, error) {
	o := s.reopen(r.handle, original)
	defer s.opened.Put(o)
	var text string
	var err error
	switch {
	case r.jq != "":
		text, err = s.env.JQ(ctx, o.data(), r.jq)
	case r.grep != "":
		text, err = o.grep(ctx, r.grep)
	case r.lines != "":
		body, _ := o.body()
		text, err = inspect.Lines(body, r.lines)
	case r.query != "" && !r.raw:
		return s.search(o.rendering(), r.query, r.page)
	case o.Strategy == viewMethod && !r.raw && !o.rendering().isUnchanged():
		return s.renderedPage(o.rendering(), &o.renderedPages, r.page)
	default:
		return s.page(o.text(), &o.rawPages, r.page)
	}
	if err != nil {
		return Result{}, err
	}
	return s.page(text, &pager{}, r.page)
}

// An opened is an original with the work done on it so far. Questions about a
// handle come in a row, and a long one is read page after page.
type opened struct {
	Original
	handle                  string
	text                    func() string
	rendering               func() *rendering
	rawPages, renderedPages pager
}

func (s *saver) reopen(handle string, o Original) *opened {
	if last, ok := s.opened.Get().(*opened); ok && last.handle == handle {
		return last
	}
	call := Call{Server: o.Server, Tool: Tool{Name: o.Tool}, Arguments: []byte(o.Arguments)}
	folded := o.Result.folded()
	return &opened{
		Original: o, handle: handle, text: sync.OnceValue(folded.Text),
		rendering: sync.OnceValue(func() *rendering { return newRendering(call, folded, s.policy.For(o.Server, o.Tool)) }),
	}
}

// JQ runs a program of expand_content on a text. It stops between instructions
// when the context ends, and has no limit on memory.
func JQ(ctx context.Context, text, program string) (string, error) {
	return inspect.JQ(ctx, text, program)
}

// data returns what jq runs on: the text, or failing JSON there, the structured content.
func (o *opened) data() string {
	text := o.Result.Text()
	if _, ok := records.Find(text); !ok && len(o.Result.folded().Blocks) > len(o.Result.Blocks) {
		return string(o.Result.Structured)
	}
	return text
}

// body returns the text whose lines are numbered: the original, or the string
// that it is only an envelope for, and then that envelope too.
func (o *opened) body() (body, envelope string) {
	text := o.text()
	found, _ := records.Find(text)
	inner := records.Body(&found.Root, len(text))
	if inner == nil || o.rendering().format != render.JSON {
		return text, ""
	}
	body, inner.Text = inner.Text, "…"
	return body, found.Before + found.Root.String() + found.After
}

// grep searches the envelope as well, so that "no match" is true of the whole result.
func (o *opened) grep(ctx context.Context, pattern string) (string, error) {
	body, envelope := o.body()
	report, _, err := inspect.Grep(ctx, body, pattern)
	if err != nil {
		return "", err
	}
	outside, matched, err := inspect.Grep(ctx, envelope, pattern)
	if matched {
		report += "\n[In the JSON around those lines:]\n" + outside
	}
	return report, err
}
