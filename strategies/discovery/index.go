// Package discovery lets a model find tools without reading them all:
//
//  1. An [Index] ranks tools for a query, by BM25 over weighted fields.
//  2. A [Finder] answers the tools of smart mode from it, within a budget.
//  3. [Check] holds arguments to a schema, so that a wrong call gets that schema.
//
// [Trim] is the milder way: the whole list, with shorter schemas.
package discovery

import (
	"maps"
	"slices"
	"strings"

	"github.com/tare/tare/internal/search"
	"github.com/tare/tare/strategies"
)

// Separator stands between the server and the tool in a name.
const Separator = "__"

// An Entry is a tool that can be found.
type Entry struct {
	Name  string // SERVER__TOOL
	Group string // its server
	Tool  strategies.Tool
}

// NewEntry returns the entry of a tool as its own server lists it.
func NewEntry(server string, tool strategies.Tool) Entry {
	return Entry{Name: server + Separator + tool.Name, Group: server, Tool: tool}
}

// An Index ranks entries. It is safe for concurrent use.
type Index struct {
	entries []Entry
	groups  int
	groupOf []int32
	byTool  map[string][]posting
	byGroup map[string][]posting
}

// A posting is what a term is worth to a tool or a group.
type posting struct {
	id    int32
	worth float32
}

// How much a word counts in each part of a definition.
const (
	nameWeight     = 2.5
	groupWeight    = 1.5
	summaryWeight  = 1.5 // the description's first sentence
	detailWeight   = 0.4 // the rest of it, and what is said of the arguments
	argumentWeight = 0.6
)

// How a score is made up.
const (
	groupShare = 0.4 // of the score of the tool's server, taken as one text
	stepShare  = 2   // of the score for the step of the task that the tool fits best
	weakMatch  = 5   // keeps the best of a step's poor matches from scoring as a good one
	named      = 100 // for the tool that the query names, which beats any match of words
)

// A bag counts terms, by weight.
type bag map[string]float64

func (b bag) add(text string, weight float64) {
	for _, term := range search.Terms(text) {
		for _, form := range formsOf(term) {
			b[form.term] += weight
		}
	}
}

// NewIndex indexes entries, which it keeps.
func NewIndex(entries []Entry) *Index {
	x := &Index{entries: entries, groupOf: make([]int32, len(entries))}
	tools, groups, places := make([]bag, len(entries)), []bag{}, map[string]int32{}
	for i, entry := range entries {
		place, known := places[entry.Group]
		if !known {
			place, places[entry.Group] = int32(len(groups)), int32(len(groups))
			groups = append(groups, bag{})
		}
		tools[i], x.groupOf[i] = entry.terms(), place
		for term, weight := range tools[i] {
			groups[place][term] += weight
		}
	}
	x.byTool, x.byGroup, x.groups = invert(tools), invert(groups), len(groups)
	return x
}

func (e *Entry) ownName() string { return strings.TrimPrefix(e.Name, e.Group+Separator) }

func (e *Entry) terms() bag {
	terms := bag{}
	summary, detail := cutSentence(e.Tool.Description)
	terms.add(e.ownName(), nameWeight)
	terms.add(e.Group, groupWeight)
	terms.add(summary, summaryWeight)
	terms.add(detail, detailWeight)
	for _, argument := range schemaOf(e.Tool).properties() {
		terms.add(argument.Key, argumentWeight)
		terms.add(argument.text("description"), detailWeight)
		for _, choice := range argument.list("enum") {
			terms.add(choice.Text, detailWeight)
		}
	}
	return terms
}

// invert lists, for each term, its BM25 score in each bag that has it.
func invert(bags []bag) map[string][]posting {
	lengths, mean := make([]float64, len(bags)), 0.0
	for i, b := range bags {
		lengths[i] = float64(len(b))
		mean += lengths[i] / float64(len(bags))
	}
	postings := map[string][]posting{}
	for i, b := range bags {
		for term, often := range b {
			postings[term] = append(postings[term], posting{int32(i), float32(search.Saturation(often, lengths[i]/mean))})
		}
	}
	for _, list := range postings {
		rarity := float32(search.Rarity(len(list), len(bags)))
		for i := range list {
			list[i].worth *= rarity
		}
	}
	return postings
}

// Search returns up to limit entries for a query, best first, from one group
// or, if that is "", from all.
func (x *Index) Search(query, group string, limit int) []*Entry {
	query = strings.TrimSpace(query[:min(len(query), longestQuery)])
	scores := x.score(query)
	if steps := stepsOf(query); len(steps) > 1 {
		// The tool for one step of a task beats one that touches on several.
		best := make([]float32, len(scores))
		for _, step := range steps {
			for id, score := range x.score(step) {
				if score > best[id] {
					best[id] = score
				}
			}
		}
		for id := range scores {
			scores[id] += stepShare * best[id]
		}
	}
	var ranked []int
	for id := range x.entries {
		entry := &x.entries[id]
		if entry.isCalled(query) {
			scores[id] += named
		}
		if scores[id] == 0 || group != "" && entry.Group != group {
			continue
		}
		at := len(ranked)
		for at > 0 && scores[ranked[at-1]] < scores[id] {
			at--
		}
		if at < limit {
			ranked = slices.Insert(ranked, at, id)[:min(len(ranked)+1, limit)]
		}
	}
	found := make([]*Entry, len(ranked))
	for i, id := range ranked {
		found[i] = &x.entries[id]
	}
	return found
}

// score rates every tool for a text, from 0 to 1.
func (x *Index) score(text string) []float32 {
	scores, groups := make([]float32, len(x.entries)), make([]float32, x.groups)
	wanted := termsOfQuery(text)
	for _, term := range slices.Sorted(maps.Keys(wanted)) { // in one order, as sums of floats depend on it
		add(scores, x.byTool[term], wanted[term])
		add(groups, x.byGroup[term], wanted[term]*groupShare)
	}
	var top float32
	for id, score := range scores {
		if score > 0 {
			if scores[id] += groups[x.groupOf[id]]; scores[id] > top {
				top = scores[id]
			}
		}
	}
	scale := 1 / (top + weakMatch)
	for id := range scores {
		scores[id] *= scale
	}
	return scores
}

func add(scores []float32, postings []posting, weight float64) {
	for _, p := range postings {
		scores[p.id] += float32(weight) * p.worth
	}
}

func (e *Entry) isCalled(name string) bool {
	return strings.HasSuffix(e.Name, name) && (e.Name == name || e.ownName() == name)
}
