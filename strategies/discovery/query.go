package discovery

import (
	"path"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tare/tare/internal/search"
)

// longestQuery is how many bytes of a query are read.
const longestQuery = 2000

// How much a term counts, beside 1 for a word of the query.
const (
	meaningWeight  = 0.5
	startWeight    = 0.25
	formatWeight   = 0.7 // "spreadsheet", for sales.xlsx
	instanceWeight = 0.4 // "sales"
)

// A form is a term, or a looser one that it shares with its kin.
type form struct {
	term   string
	weight float64
}

// formsOf returns a term, its meaning if the thesaurus has it, and its start,
// which joins words that stemming leaves apart, such as relation and relationship.
func formsOf(term string) []form {
	const start = 5
	forms := append(make([]form, 0, 3), form{term, 1})
	if meaning, known := meanings()[term]; known {
		forms = append(forms, form{meaning, meaningWeight})
	}
	if len(term) >= start && isLetters(term) {
		forms = append(forms, form{term[:start] + "…", startWeight})
	}
	return forms
}

// termsOfQuery weighs a query's own terms, and those for the kinds of thing that it names.
func termsOfQuery(query string) bag {
	weights := bag{}
	note := func(text string, weight float64) {
		for _, term := range search.Terms(text) {
			for _, form := range formsOf(term) {
				weights[form.term] = max(weights[form.term], weight*form.weight)
			}
		}
	}
	previous := ""
	for field := range strings.FieldsSeq(query) {
		field = strings.TrimFunc(field, func(r rune) bool { return r != '/' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if kind := kindOf(field); kind != "" {
			general, particular, _ := strings.Cut(kind, " ")
			note(general, 1)
			note(particular, formatWeight)
			note(field, instanceWeight)
		} else {
			note(field, 1)
		}
		// Names run words together: "data base" may be database.
		if joined := strings.ToLower(previous + field); previous != "" && isLetters(joined) {
			weights[search.Stem(joined)] = 1
		}
		previous = field
	}
	return weights
}

// stepsOf cuts a query at its sentences, commas and conjunctions.
func stepsOf(query string) []string {
	const most = 8
	var steps []string
	step := ""
	for word := range strings.FieldsSeq(query) {
		joins := word == "and" || word == "or" || word == "then" || word == "+"
		if !joins {
			step += " " + word
		}
		if (joins || strings.ContainsAny(word[len(word)-1:], ".,;?!")) && strings.Count(step, " ") > 1 && len(steps) < most-1 {
			steps, step = append(steps, step), ""
		}
	}
	return append(steps, step)
}

func isLetters(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || !unicode.IsLetter(r) })
}

// kindOf says what a URL or a file's name stands for, since a tool's
// description speaks of the kind and never of the instance. The first word
// is the most general.
func kindOf(field string) string {
	extension := strings.TrimPrefix(path.Ext(field), ".")
	switch kind, known := fileKinds()[strings.ToLower(extension)]; {
	case strings.Contains(field, "://"), strings.HasPrefix(field, "www."):
		return "url web page " + kind
	case known:
		return "file " + extension + " " + kind
	case !strings.HasPrefix(field, "/") || len(field) == 1:
		return ""
	case extension == "":
		return "directory path"
	}
	return "file " + extension
}

var fileKinds = sync.OnceValue(func() map[string]string {
	kinds := map[string]string{}
	for kind, extensions := range map[string]string{
		"markdown text": "md", "text": "txt log csv json yaml yml toml xml", "html": "html htm", "pdf document": "pdf",
		"word document": "doc docx", "excel spreadsheet": "xls xlsx", "powerpoint presentation": "ppt pptx",
		"image": "png jpg jpeg gif svg webp", "audio": "mp3 wav flac", "video": "mp4 mov", "archive": "zip gz",
		"code": "py js ts go rs java sh", "database": "db sqlite sql",
	} {
		for extension := range strings.FieldsSeq(extensions) {
			kinds[extension] = kind
		}
	}
	return kinds
})

// thesaurus holds the words that programs of every kind use for one another:
// the common verbs and nouns of computing, and nothing of any field.
const thesaurus = `create make generate new build
add insert append
delete remove erase drop
update edit modify change replace
get fetch retrieve download
read open view show display
write save store
list enumerate
search find query lookup
run execute
start launch
stop kill terminate cancel
move rename
copy duplicate clone
merge combine
compare diff difference
convert transform
check validate verify
calculate compute
analyze analysis analyse
send post
directory folder dir
image picture photo
chart plot graph
url link website webpage
information info detail metadata
configuration config setting
repository repo
database db
documentation docs
latest recent newest`

// meanings maps each term of the thesaurus to its line.
var meanings = sync.OnceValue(func() map[string]string {
	lines := map[string]string{}
	for line := range strings.Lines(thesaurus) {
		for _, term := range search.Terms(line) {
			lines[term] = line
		}
	}
	return lines
})
