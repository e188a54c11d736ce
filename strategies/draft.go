package strategies

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tare/tare/strategies/internal/reads"
)

// signatureTokens is about what the last line of a shortened result costs.
const signatureTokens = 30

// A draft is a result on its way through a strategy.
type draft struct {
	*saver
	call   Call
	rule   Rule
	method string // stored with the original: it decides what a plain expansion returns

	result  Result
	omitted []string // what the result no longer holds, in words for the model
	savings []Saving

	size   int  // of result, once counted
	spills bool // the host would move the original to a file
}

// tokens returns the size of the result so far, as the host shows it.
func (d *draft) tokens() int {
	if d.size == 0 {
		d.size = d.count(d.env.Host.Shows(d.result))
	}
	return d.size
}

// offer takes a new form of the result if it is smaller, and books the saving.
func (d *draft) offer(method string, result Result, omitted ...string) bool {
	size := d.count(d.env.Host.Shows(result))
	if size >= d.tokens() || len(omitted) > 0 && size+signatureTokens >= d.size {
		return false
	}
	d.savings = append(d.savings, Saving{method, d.size - size})
	d.result, d.size = result, size
	for _, what := range omitted {
		if !slices.Contains(d.omitted, what) {
			d.omitted = append(d.omitted, what)
		}
	}
	return true
}

// A rewriter returns another form of a text, and names what that leaves out.
type rewriter func(d *draft, text string) (rewritten string, omitted []string)

// rewrite offers the result with each text block rewritten, unless it may be
// the content of a file.
func (d *draft) rewrite(method string, change rewriter) {
	result := d.result
	result.Blocks = slices.Clone(result.Blocks)
	var omitted []string
	changed := false
	for i, block := range result.Blocks {
		if block.Type != "text" || block.Text == "" {
			continue
		}
		text, left := change(d, block.Text)
		if text == block.Text || text == "" {
			continue
		}
		if reads.MayBeFile(d.call.Tool.Name, d.call.Arguments, block.Text) {
			return
		}
		result.Blocks[i].Text, omitted, changed = text, append(omitted, left...), true
	}
	if changed {
		d.offer(method, result, omitted...)
	}
}

// sign ends the result with the line that says what is left out and how to get it.
func (d *draft) sign(handle string) {
	line := fmt.Sprintf("[Left out: %s. Original intact: %s handle=%q]", strings.Join(d.omitted, ", "), ExpandTool, handle)
	d.result.Blocks = append(slices.Clip(d.result.Blocks), Block{Type: "text", Text: line})
	d.savings[len(d.savings)-1].Tokens -= d.count(d.env.Host.Shows(d.result)) - d.size
}

func (d *draft) saved() int {
	total := 0
	for _, saving := range d.savings {
		total += saving.Tokens
	}
	return total
}
