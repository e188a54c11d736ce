package replay

import (
	"cmp"
	"context"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies"
)

// The rungs of the reader's ladder.
const (
	rungView   = "view"
	rungSearch = "search"
	rungPages  = "pages"
	rungRaw    = "raw"
	rungFile   = "file" // a search or read of the file that the host moved a result to
)

// searchPages is how far the reader follows a search before giving up on it.
const searchPages = 2

// A step is one exchange between the model and its tools.
type step struct {
	rung  string
	sent  string // what the model wrote beyond the recorded call
	shown string
}

// A reader goes after the needs of one call under one strategy. It knows the
// question, never the evidence, and finds handles and pages only in the text.
type reader struct {
	*subject
	strategy   strategies.Strategy
	expandTool strategies.Tool // zero if the strategy adds none
	hints      bool            // calls carry the question in looking_for
	views      *memo[string]   // by looking_for
	expansions *memo[string]   // by arguments
	fault      error           // why the strategy stood aside
}

func newReader(ctx context.Context, s *subject, strategy strategies.Strategy, expandTool strategies.Tool, hints bool) *reader {
	r := &reader{subject: s, strategy: strategy, expandTool: expandTool, hints: hints}
	r.views = newMemo(func(lookingFor string) string {
		if reachOf(s.call) == ReachNone {
			return s.original
		}
		shaped := strategy.ShapeResult(s.asked(lookingFor), s.call.Result)
		r.fault = cmp.Or(r.fault, shaped.Err)
		if !shaped.Changed {
			return s.original
		}
		return s.host.Shows(shaped.Result)
	})
	r.expansions = newMemo(func(arguments string) string {
		return s.host.Shows(strategy.Expand(ctx, jsontext.Value(arguments)).Result)
	})
	return r
}

// expansion is the arguments of expand_content, as far as the reader uses them.
type expansion struct {
	Handle string `json:"handle"`
	Query  string `json:"query,omitzero"`
	Raw    bool   `json:"raw,omitzero"`
	Page   int    `json:"page,omitzero"`
}

// steps goes down the ladder for as long as the caller wants more.
func (r *reader) steps(n need) iter.Seq[step] {
	return func(yield func(step) bool) {
		var lookingFor, sent string
		if r.hints && n.searchable() {
			lookingFor = n.Question
			sent = string(jsontree.Object{}.With(strategies.LookingFor, jsontree.Quote(lookingFor)).JSON())
		}
		view := r.views.of(lookingFor)
		if !r.deliver(step{rungView, sent, view}, r.call.Tool, n, yield) {
			return
		}
		handle := lastHandle(view)
		if handle == "" || r.expandTool.Name == "" {
			return
		}
		// A strategy that pages without end must not hold the reader for ever.
		allPages := 10 + len(r.original)/500
		follow := func(rung string, arguments expansion, pages int) bool {
			for page := 1; page <= pages; page++ {
				sent, _ := json.Marshal(arguments, jsontree.Lenient)
				reply := r.expansions.of(string(sent))
				if !r.deliver(step{rung, string(sent), reply}, r.expandTool, n, yield) {
					return false
				}
				if arguments.Page = page + 1; !offersPage(reply, arguments.Page) {
					break
				}
			}
			return true
		}
		searches := n.searchable() && r.expandTool.Takes("query")
		if searches && !follow(rungSearch, expansion{Handle: handle, Query: n.Question}, searchPages) {
			return
		}
		if follow(rungPages, expansion{Handle: handle}, allPages) && r.expandTool.Takes("raw") {
			follow(rungRaw, expansion{Handle: handle, Raw: true}, allPages)
		}
	}
}

var (
	handlePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`handle\\?"?\s*[=:]\s*\\?"([\w-]{6,})\\?"`)
	})
	pagePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^\w?&])page=(\d+)\b`)
	})
)

// lastHandle returns the last handle that a text names, or "".
func lastHandle(text string) string {
	const longest = 200
	for end := len(text); ; {
		start := strings.LastIndex(text[:end], "handle")
		if start < 0 {
			return ""
		}
		if match := handlePattern().FindStringSubmatch(text[start:min(start+longest, len(text))]); match != nil {
			return match[1]
		}
		end = start
	}
}

// pageLineLimit is how far from a reply's end the reader looks for the next page.
const pageLineLimit = 400

func offersPage(reply string, page int) bool {
	for _, match := range pagePattern().FindAllStringSubmatch(reply[max(0, len(reply)-pageLineLimit):], -1) {
		if match[1] == strconv.Itoa(page) {
			return true
		}
	}
	return false
}

// withoutPageLine returns a reply less the last line, if that names a page.
func withoutPageLine(reply string) string {
	end := strings.LastIndexByte(strings.TrimRight(reply, " \n"), '\n')
	if end < 0 || len(reply)-end > 2*pageLineLimit || !strings.Contains(reply[end:], "page=") {
		return reply
	}
	return reply[:end]
}
