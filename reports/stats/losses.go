package stats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tare/tare/internal/store"
)

// A Loss is a tool that cost more with tare than without.
type Loss struct {
	Server string `json:"server"`
	Tool   string `json:"tool"`
	Figures
	Fix string `json:"fix"` // a line of policy that ends the loss
}

func losses(tools []store.Total, terms Terms) (found []Loss) {
	for _, total := range tools {
		// A spilled call claims no saving and still pays for its expansions, though
		// the host alone would have paid for reading a file. That is no loss.
		if f := terms.Sum(total); f.Net < 0 && 2*f.Spilled < f.Calls {
			loss := Loss{Server: total.Server, Tool: total.Tool, Figures: f}
			loss.Fix = fmt.Sprintf("servers: {%q: {tools: {%s}}}", loss.Server, loss.rule())
			found = append(found, loss)
		}
	}
	slices.SortStableFunc(found, func(a, b Loss) int { return cmp.Compare(a.Net, b.Net) })
	return found
}

// rule is YAML, whose double-quoted strings take Go's escapes.
func (l Loss) rule() string {
	if l.Net+l.Added >= 0 {
		return fmt.Sprintf("%q: {looking_for: false}", l.Tool)
	}
	return fmt.Sprintf("%q: {strategy: raw}", l.Tool)
}

// Fix returns one policy that ends all the losses, or "" if there are none.
func (s Stats) Fix() string {
	if len(s.Losses) == 0 {
		return ""
	}
	var policy strings.Builder
	policy.WriteString("servers:\n")
	byServer := slices.SortedStableFunc(slices.Values(s.Losses), func(a, b Loss) int { return cmp.Compare(a.Server, b.Server) })
	for i, loss := range byServer {
		if i == 0 || loss.Server != byServer[i-1].Server {
			fmt.Fprintf(&policy, "  %q:\n    tools:\n", loss.Server)
		}
		fmt.Fprintf(&policy, "      %s\n", loss.rule())
	}
	return policy.String()
}
