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
	"math"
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

// A field is a part of a definition. A word in it counts for its weight if the
// field is of the usual length, in terms, and for less if it is longer.
type field struct{ weight, usual float64 }

var (
	nameField      = field{2, 3}
	groupField     = field{1, 2}
	summaryField   = field{1.2, 10} // the description's first sentence
	detailField    = field{0.25, 40}
	argumentsField = field{0.3, 5}
	remarksField   = field{0.15, 30} // what is said of the arguments, and their choices
)

const (
	// lengthShare is BM25's b, for each field by itself.
	lengthShare = 0.6
	// groupShare is how much a tool gains from its server's score as one text.
	groupShare = 0.4
	// named lifts the tool that a query names above any match of words.
	named = 1000
	// impliedRank is where the tool for an unsaid step goes, after the best matches.
	impliedRank = 2
)

// A bag holds terms, each with its weight.
type bag map[string]float64

// NewIndex indexes entries, which it keeps.
func NewIndex(entries []Entry) *Index {
	x := &Index{entries: entries, groupOf: make([]int32, len(entries))}
	tools, groups, places := make([]bag, len(entries)), []bag{}, map[string]int32{}
	known := lexicon{}
	for i, entry := range entries {
		place, seen := places[entry.Group]
		if !seen {
			place, places[entry.Group] = int32(len(groups)), int32(len(groups))
			groups = append(groups, bag{})
		}
		tools[i], x.groupOf[i] = entry.terms(known), place
		for term, weight := range tools[i] {
			groups[place][term] += weight
		}
	}
	x.byTool, x.byGroup, x.groups = invert(tools), invert(groups), len(groups)
	return x
}

func (e *Entry) ownName() string { return strings.TrimPrefix(e.Name, e.Group+Separator) }

func (e *Entry) terms(known lexicon) bag {
	var arguments, remarks strings.Builder
	for _, argument := range schemaOf(e.Tool).properties() {
		arguments.WriteString(" " + argument.Key)
		remarks.WriteString(" " + argument.text("description"))
		for _, choice := range argument.list("enum") {
			remarks.WriteString(" " + choice.Text)
		}
	}
	terms := make(bag, 64)
	add := func(text string, f field) {
		forms, length := known.formsIn(text)
		for _, form := range forms {
			terms[form.term] += f.weight / (1 - lengthShare + lengthShare*float64(length)/f.usual)
		}
	}
	summary, detail := cutSentence(e.Tool.Description)
	add(e.ownName(), nameField)
	add(e.Group, groupField)
	add(summary, summaryField)
	add(detail, detailField)
	add(arguments.String(), argumentsField)
	add(remarks.String(), remarksField)
	terms[phraseOf(e.ownName())] = nameField.weight
	return terms
}

// invert lists, for each term, its BM25 score in each bag that has it. The
// length of a bag counts only a little, since its fields have allowed for theirs.
func invert(bags []bag) map[string][]posting {
	lengths, mean := make([]float64, len(bags)), 0.0
	for i, b := range bags {
		lengths[i] = float64(len(b))
		mean += lengths[i] / float64(len(bags))
	}
	postings := map[string][]posting{}
	for i, b := range bags {
		for term, often := range b {
			postings[term] = append(postings[term], posting{int32(i), float32(search.Saturation(often, math.Cbrt(lengths[i]/mean)))})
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
	for id := range x.entries {
		if x.entries[id].isCalled(query) {
			scores[id] += named
		}
	}
	found := x.best(scores, group, limit)
	for _, step := range impliedSteps(query) {
		for _, entry := range x.best(x.score(step), group, 1) {
			if at := slices.Index(found, entry); at < 0 || at > impliedRank {
				found = slices.DeleteFunc(found, func(other *Entry) bool { return other == entry })
				found = slices.Insert(found, min(impliedRank, len(found)), entry)
			}
		}
	}
	return found[:min(len(found), limit)]
}

// best returns the entries with the highest scores, in order.
func (x *Index) best(scores []float32, group string, limit int) []*Entry {
	var ranked []int
	for id, score := range scores {
		at := len(ranked)
		for at > 0 && scores[ranked[at-1]] < score {
			at--
		}
		if at < limit && score > 0 && (group == "" || x.entries[id].Group == group) {
			ranked = slices.Insert(ranked, at, id)[:min(len(ranked)+1, limit)]
		}
	}
	found := make([]*Entry, len(ranked))
	for i, id := range ranked {
		found[i] = &x.entries[id]
	}
	return found
}

// score rates every tool for a text.
func (x *Index) score(text string) []float32 {
	scores, groups := make([]float32, len(x.entries)), make([]float32, x.groups)
	wanted := termsOfQuery(text)
	for _, term := range slices.Sorted(maps.Keys(wanted)) { // in one order, as sums of floats depend on it
		add(scores, x.byTool[term], wanted[term])
		add(groups, x.byGroup[term], wanted[term]*groupShare)
	}
	for id, score := range scores {
		if score > 0 {
			scores[id] += groups[x.groupOf[id]]
		}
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
