package discovery

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/tare/tare/internal/search"
)

// A task speaks of rain, and a tool of weather. Each line of topics has a
// topic's names, a colon, and everyday words that point to it.
//
//go:embed topics.txt
var topics string

// Many servers describe their tools in Chinese. Each line of chinese has a
// common word of two characters, and its English.
//
//go:embed chinese.txt
var chinese string

// topicsOfTerm maps a term to the terms of the topics that it points to.
var topicsOfTerm = sync.OnceValue(func() map[string][]string {
	named := map[string][]string{}
	for line := range strings.Lines(topics) {
		names, words, _ := strings.Cut(line, ":")
		for _, term := range search.Terms(words) {
			named[term] = append(named[term], search.Terms(names)...)
		}
	}
	return named
})

// translations maps a Chinese term to its English ones.
var translations = sync.OnceValue(func() map[string][]string {
	english := map[string][]string{}
	for line := range strings.Lines(chinese) {
		terms := search.Terms(line)
		english[terms[0]] = terms[1:]
	}
	return english
})
