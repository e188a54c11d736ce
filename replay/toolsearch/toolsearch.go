// Package toolsearch scores the ways of listing a session's tools: in full,
// trimmed, and in smart mode.
//
// In smart mode a scripted reader must be shown each tool before calling it,
// and pays a toll for each of these steps that it takes:
//
//  1. It searches with the last words said before the call.
//  2. It lists the groups, and searches the tool's group.
//  3. It searches for the tool's name.
package toolsearch

import (
	"cmp"
	"strings"

	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
	"github.com/tare/tare/strategies/discovery"
)

// A Row is what one way of listing costs, in tokens.
type Row struct {
	Discovery string
	Loaded    int // on a host that shows the model every definition
	Deferred  int // on one that shows names, and takes a trip to load a definition
	Used      int // distinct tools that were called
	Missed    int // searches with the session's own words that did not find the tool
}

// A Tariff says what things cost.
type Tariff struct {
	Counter    strategies.Counter
	Definition func(strategies.Tool) int
	Toll       int
}

// Score returns the rows of the full list, the trimmed list and smart mode,
// for a session whose tools are all behind one gateway.
func Score(session *recorder.Session, entries []discovery.Entry, tariff Tariff) []Row {
	r := reader{Tariff: tariff, finder: discovery.NewFinder(entries, tariff.Counter), used: map[string]bool{}}
	for context := range session.Contexts() {
		r.walk(context)
	}
	full, trimmed := Row{Discovery: discovery.Full, Used: len(r.used)}, Row{Discovery: discovery.Trimmed, Used: len(r.used)}
	smart := Row{Discovery: discovery.Smart, Loaded: r.cost, Deferred: r.cost, Used: len(r.used), Missed: r.missed}
	var danger discovery.Danger
	for _, entry := range entries {
		full.list(entry.Tool, r.used[entry.Name], tariff)
		trimmed.list(discovery.Trim(entry.Tool), r.used[entry.Name], tariff)
		danger = danger.With(entry.Tool)
	}
	for _, tool := range discovery.Tools(danger, false) {
		smart.list(tool, len(r.used) > 0 && (tool.Name != discovery.GroupsTool || r.browsed), tariff)
	}
	return []Row{full, trimmed, smart}
}

func (r *Row) list(tool strategies.Tool, used bool, tariff Tariff) {
	definition := tariff.Definition(tool)
	r.Loaded += definition
	if r.Deferred += tariff.Counter.Count(tool.Name); used {
		r.Deferred += tariff.Toll + definition
	}
}

type reader struct {
	Tariff
	finder       *discovery.Finder
	used         map[string]bool
	cost, missed int
	browsed      bool   // it has listed the groups
	words        string // the last that were said

	// What it has been shown since the context was last compacted.
	shown       map[*discovery.Entry]bool
	knowsGroups bool
}

func (r *reader) walk(context []recorder.Event) {
	r.shown, r.knowsGroups = map[*discovery.Entry]bool{}, false
	for _, event := range context {
		switch event.Kind {
		case recorder.UserSaid, recorder.AgentSaid:
			r.words = cmp.Or(event.Text, r.words)
		case recorder.CallSent:
			if entry := r.finder.Lookup(discovery.NewEntry(event.Call.Server, event.Call.Tool).Name); entry != nil {
				r.used[entry.Name] = true
				r.discover(entry)
				r.cost += r.Counter.Count(discovery.CallTool + `{"name":"","arguments":}`)
			}
		default:
		}
	}
}

func (r *reader) discover(wanted *discovery.Entry) {
	if !r.shown[wanted] && r.words != "" {
		if r.search(r.words, "", discovery.DefaultLimit); !r.shown[wanted] {
			r.missed++
		}
	}
	if !r.shown[wanted] {
		if !r.knowsGroups {
			r.cost += r.Toll + r.Counter.Count(r.finder.Groups())
			r.browsed, r.knowsGroups = true, true
		}
		r.search(r.words, wanted.Group, discovery.MaxLimit)
	}
	if !r.shown[wanted] {
		r.search(wanted.Name, "", 1)
	}
}

func (r *reader) search(words, group string, limit int) {
	// A model writes a short query, and its last words are the nearest to one.
	const longestQuery = 500
	query := strings.ToValidUTF8(words[max(0, len(words)-longestQuery):], "")
	text, found, _ := r.finder.Find(query, group, limit) // the group is known
	r.cost += r.Toll + r.Counter.Count(query+" "+group) + r.Counter.Count(text)
	for _, entry := range found {
		r.shown[entry] = true
	}
}
