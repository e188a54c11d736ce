package strategies

import (
	"context"
	"fmt"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies/internal/excerpt"
	"github.com/tare/tare/strategies/internal/inspect"
	"github.com/tare/tare/strategies/internal/reads"
	"github.com/tare/tare/strategies/internal/records"
)

// answer replies to one kind of request. Nothing that it returns is shortened again.
func (s *saver) answer(ctx context.Context, r request, original Original) (Result, error) {
	var text string
	var err error
	switch {
	case r.jq != "":
		text, err = s.env.JQ(ctx, original.data(), r.jq)
	case r.grep != "":
		text, err = inspect.Grep(ctx, original.body(), r.grep)
	case r.lines != "":
		text, err = inspect.Lines(original.body(), r.lines)
	case r.query != "" && !r.raw:
		return s.search(s.rendering(r.handle, original), r.query, r.page)
	case original.Strategy == viewMethod && !r.raw:
		return s.read(s.rendering(r.handle, original), r.page)
	default:
		text = original.Result.folded().Text()
	}
	if err != nil {
		return Result{}, err
	}
	return s.page(text, r.page)
}

// JQ runs a program of expand_content on a text. It stops between instructions
// when the context ends, and has no limit on memory.
func JQ(ctx context.Context, text, program string) (string, error) {
	return inspect.JQ(ctx, text, program)
}

// data returns what jq runs on: the text, or failing JSON there, the structured content.
func (o Original) data() string {
	text := o.Result.Text()
	if _, _, _, ok := records.Find(text); !ok && len(o.Result.folded().Blocks) > len(o.Result.Blocks) {
		return string(o.Result.Structured)
	}
	return text
}

// body returns the text whose lines are numbered: the original, or what it is
// only an envelope for.
func (o Original) body() string {
	text := o.Result.folded().Text()
	if root, err := jsontree.Parse(text); err == nil && !reads.MayBeFile(o.Tool, []byte(o.Arguments), text) {
		if body := records.Body(&root, len(text)); body != nil {
			return body.Text
		}
	}
	return text
}

// A reopened is the rendering of a handle. Questions about one come in a row.
type reopened struct {
	handle string
	*rendering
}

func (s *saver) rendering(handle string, o Original) *rendering {
	if last := s.last.Load(); last != nil && last.handle == handle {
		return last.rendering
	}
	call := Call{Server: o.Server, Tool: Tool{Name: o.Tool}, Arguments: []byte(o.Arguments)}
	r := newRendering(call, o.Result.folded(), s.policy.For(o.Server, o.Tool))
	const worthKeeping = 256 << 10 // bytes that an idle proxy may hold on to
	if r.doc.Size() <= worthKeeping {
		s.last.Store(&reopened{handle, r})
	}
	return r
}

func (s *saver) search(r *rendering, query string, page int) (Result, error) {
	found := excerpt.NewSearch(r.doc, query)
	selection := excerpt.New(r.doc, s.count)
	found.Fill(selection, r.searchTokens(1), weakMatch)
	for at := 2; at <= page; at++ {
		if !found.More() {
			return Result{}, noSuchPage(page, at-1)
		}
		selection = excerpt.New(r.doc, s.count)
		found.Fill(selection, r.searchTokens(at), 0)
	}
	switch {
	case selection.Len() == 0:
		return TextResult("[No match. Try other words or grep, or the handle alone to read all]"), nil
	case found.More():
		return TextResult(selection.Print(0, len(r.doc.Units)), fmt.Sprintf("[Best matches only. Weaker ones: page=%d]", page+1)), nil
	default:
		return TextResult(selection.Print(0, len(r.doc.Units)), "[Matches only. The handle alone reads all]"), nil
	}
}

// read returns one page of the whole rendering, under the headings that it starts in.
func (s *saver) read(r *rendering, page int) (Result, error) {
	if r.isUnchanged() {
		return s.page(r.result.Text(), page)
	}
	for at, from := 1, 0; ; at++ {
		selection := excerpt.New(r.doc, s.count)
		end := selection.Stretch(from, pageTokens, pageBytes)
		last := end == len(r.doc.Units)
		switch {
		case at < page && last:
			return Result{}, noSuchPage(page, at)
		case at < page:
			from = end
		case !last:
			return TextResult(selection.Print(0, end), nextPage(page)), nil
		case len(r.doc.Omitted) > 0:
			return TextResult(selection.Print(0, end), fmt.Sprintf("[Left out: %s. Exact original: raw=true]", strings.Join(r.doc.Omitted, ", "))), nil
		default:
			return TextResult(selection.Print(0, end)), nil
		}
	}
}
