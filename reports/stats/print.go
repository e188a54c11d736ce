package stats

import (
	"cmp"
	"fmt"
	"io"

	"github.com/tare/tare/reports"
)

// Print writes the stats for a terminal, cut one way; by server if by is empty.
func (s Stats) Print(w io.Writer, by Cut) error {
	if len(s.Days) == 0 {
		_, err := fmt.Fprintf(w, "The proxy has carried no calls%s.\n"+
			"Run 'tare install HOST' and restart the host. If you have, 'tare doctor' checks it.\n", s.period())
		return err
	}
	text := reports.Join([]reports.Table{s.account(), s.cut(cmp.Or(by, ByServer)), s.losing()}, reports.Table.Text)
	_, err := io.WriteString(w, text+s.Fix())
	return err
}

func (s Stats) period() string {
	if s.Since.IsZero() {
		return ""
	}
	return " since " + s.Since.Local().Format("2006-01-02 15:04")
}

func (s Stats) account() reports.Table {
	t := reports.Table{
		Title: "What the proxy saved" + s.period(), Names: 1, Header: []string{"", "Tokens", "Share"},
		Notes: []string{fmt.Sprintf("That is about %s at the %s prices of %s, if a result stays in context for %d more requests.",
			reports.Dollars(s.USD), s.Terms.PricesDate, s.Terms.Model, s.Terms.Turns)},
	}
	line := func(name string, tokens int64) {
		t.Add(name, reports.Count(tokens), reports.Share(tokens, s.Original))
	}
	line("Tool output, in "+reports.Plural(s.Calls, "call"), s.Original)
	line("Gross saving", s.Gross)
	line("Fetched back, in "+reports.Plural(s.Expansions, "expansion"), -s.Expanded)
	line(fmt.Sprintf("Tolls, at %d an expansion", s.Terms.Toll), -s.Tolls)
	line("Added to tool lists and calls", -s.Added)
	line("Net saving", s.Net)
	if s.Spilled > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("No saving is claimed for %s that the host would not have shown whole.", reports.Plural(s.Spilled, "result")))
	}
	return t
}

func (s Stats) cut(by Cut) reports.Table {
	t := reports.Table{Title: "By " + string(by), Names: 1}
	if by == ByMethod {
		t.Header = []string{"Method", "Calls", "Gross saving", "Share"}
		for _, m := range s.Methods {
			t.Add(m.Method, reports.Count(m.Calls), reports.Count(m.Tokens), reports.Share(m.Tokens, s.Gross))
		}
		t.Notes = []string{"An expansion belongs to no one method, so only the total above is net."}
		return t
	}
	t.Header = []string{reports.Heading(by), "Calls", "Tokens", "Gross", "Expansions", "Tolls", "Net saving", "Net", "Money"}
	for _, g := range map[Cut][]Group{ByServer: s.Servers, ByTool: s.Tools, ByDay: s.Days}[by] {
		t.Add(g.Name, reports.Count(g.Calls), reports.Count(g.Original), reports.Share(g.Gross, g.Original), reports.Count(g.Expansions),
			reports.Count(g.Tolls), reports.Count(g.Net), reports.Share(g.Net, g.Original), reports.Dollars(g.USD))
		if by == ByServer && g.Calls > 0 && g.Added > g.Gross && g.Spilled == 0 {
			t.Notes = append(t.Notes, fmt.Sprintf("tare adds more to %q than it takes out. If that lasts: tare uninstall HOST --server %[1]q", g.Name))
		}
	}
	return t
}

func (s Stats) losing() reports.Table {
	t := reports.Table{Title: "Tools that lose", Names: 1, Header: []string{"Tool", "Calls", "Expansions", "Net saving", "Net"}}
	for _, l := range s.Losses {
		t.Add(l.Server+"/"+l.Tool, reports.Count(l.Calls), reports.Count(l.Expansions), reports.Count(l.Net), reports.Share(l.Net, l.Original))
		t.Notes = []string{"To mend that, add this to a policy file, and run 'tare install HOST --policy FILE':"}
	}
	return t
}
