// Package stats says what the live proxy really saved, from its ledger: what
// it hid, less what was fetched back, the tolls, and what tare itself added.
package stats

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tare/tare/internal/prices"
	"github.com/tare/tare/internal/store"
)

// Terms are what the ledger cannot know: it sees tools, not the model.
type Terms struct {
	Toll       int    `json:"toll"`  // tokens for each extra round trip
	Model      string `json:"model"` // whose prices apply
	Turns      int    `json:"turns"` // later requests that read a result from the cache
	PricesDate string `json:"prices_date"`

	Price prices.Price `json:"-"`
}

// Figures are the savings on some of the ledger.
type Figures struct {
	Calls      int64   `json:"calls"`
	Spilled    int64   `json:"spilled_calls"` // too large for the host to show, so no saving is claimed
	Original   int64   `json:"original_tokens"`
	Gross      int64   `json:"gross_saved_tokens"`
	GrossPct   float64 `json:"gross_saved_pct"`
	Expansions int64   `json:"expansions"`
	Expanded   int64   `json:"expansion_tokens"`
	Tolls      int64   `json:"toll_tokens"`
	Added      int64   `json:"added_tokens"` // to tool lists and arguments
	Net        int64   `json:"net_saved_tokens"`
	NetPct     float64 `json:"net_saved_pct"`
	USD        float64 `json:"net_saved_usd"`
}

// Sum returns the figures of some totals together.
func (t Terms) Sum(totals ...store.Total) (f Figures) {
	for _, total := range totals {
		f.Calls += total.Calls
		f.Spilled += total.Spilled
		f.Original += total.Original
		f.Gross += total.Original - total.Shown
		f.Expansions += total.Expansions
		f.Expanded += total.Expanded
		f.Added += total.Added
	}
	f.Tolls = f.Expansions * int64(t.Toll)
	f.Net = f.Gross - f.Expanded - f.Tolls - f.Added
	if f.Original > 0 {
		percent := func(n int64) float64 { return math.Round(1e4*float64(n)/float64(f.Original)) / 100 }
		f.GrossPct, f.NetPct = percent(f.Gross), percent(f.Net)
	}
	f.USD = math.Round(1e6*t.Price.Carry(float64(f.Net), t.Turns)) / 1e6
	return f
}

// A Group is the figures of one server, tool or day.
type Group struct {
	Name string `json:"name"` // a tool is "server/tool"
	Figures
}

// Stats are the savings of a period: in all, and cut each way.
type Stats struct {
	Since time.Time `json:"since,omitzero"`
	Figures
	Servers []Group             `json:"servers,omitzero"` // best net first
	Tools   []Group             `json:"tools,omitzero"`   // likewise
	Methods []store.MethodTotal `json:"methods,omitzero"`
	Days    []Group             `json:"days,omitzero"`
	Losses  []Loss              `json:"losing"` // worst first
	Terms   Terms               `json:"terms"`
}

// Read sums the ledger from a time on; from its start if that is zero.
func Read(ledger *store.Store, since time.Time, terms Terms) (Stats, error) {
	tools, err := ledger.ToolTotals(since)
	if err != nil {
		return Stats{}, err
	}
	days, dayErr := ledger.DayTotals(since)
	methods, methodErr := ledger.MethodTotals(since)
	s := Stats{Since: since, Figures: terms.Sum(tools...), Methods: methods, Terms: terms, Losses: losses(tools, terms)}
	servers := map[string][]store.Total{}
	for _, total := range tools {
		servers[total.Server] = append(servers[total.Server], total)
		if total.Calls+total.Expansions > 0 {
			s.Tools = append(s.Tools, Group{total.Server + "/" + total.Tool, terms.Sum(total)})
		}
	}
	for server, totals := range servers {
		s.Servers = append(s.Servers, Group{server, terms.Sum(totals...)})
	}
	for _, total := range days {
		s.Days = append(s.Days, Group{total.Day, terms.Sum(total)})
	}
	bestFirst := func(a, b Group) int { return cmp.Or(cmp.Compare(b.Net, a.Net), cmp.Compare(a.Name, b.Name)) }
	slices.SortFunc(s.Servers, bestFirst)
	slices.SortFunc(s.Tools, bestFirst)
	return s, errors.Join(dayErr, methodErr)
}

// Only returns the stats with just one of their cuts, or all if by is empty.
func (s Stats) Only(by Cut) Stats {
	only := Stats{Since: s.Since, Figures: s.Figures, Losses: s.Losses, Terms: s.Terms}
	switch by {
	case ByServer:
		only.Servers = append([]Group{}, s.Servers...)
	case ByTool:
		only.Tools = append([]Group{}, s.Tools...)
	case ByMethod:
		only.Methods = append([]store.MethodTotal{}, s.Methods...)
	case ByDay:
		only.Days = append([]Group{}, s.Days...)
	default:
		return s
	}
	return only
}

// A Cut is a way to divide the savings.
type Cut string

// The cuts.
const (
	ByServer Cut = "server"
	ByTool   Cut = "tool"
	ByMethod Cut = "method"
	ByDay    Cut = "day"
)

// MarshalText implements encoding.TextMarshaler.
func (c Cut) MarshalText() ([]byte, error) { return []byte(c), nil }

// UnmarshalText accepts the name of a cut.
func (c *Cut) UnmarshalText(text []byte) error {
	if *c = Cut(text); !slices.Contains([]Cut{ByServer, ByTool, ByMethod, ByDay, ""}, *c) {
		return fmt.Errorf("want %s, %s, %s or %s", ByServer, ByTool, ByMethod, ByDay)
	}
	return nil
}
