package discovery

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tare/tare/internal/search"
)

// A form is a term, or a looser one that it shares with its kin. The weight is
// what it counts for in a query.
type form struct {
	term   string
	weight float64
}

// formsOf returns a term, its meaning and its English if known, and its start,
// which joins words that stemming leaves apart, such as relation and relationship.
func formsOf(term string) []form {
	const start = 5
	forms := append(make([]form, 0, 3), form{term, 1})
	if meaning, known := meanings()[term]; known {
		forms = append(forms, form{meaning, 0.4})
	}
	for _, english := range translations()[term] {
		forms = append(forms, formsOf(english)...)
	}
	if len(term) >= start && isLetters(term) {
		forms = append(forms, form{term[:start] + "…", 0.25})
	}
	return forms
}

// phraseOf returns one term for a whole text, so that "write file" finds
// write_file before any tool that only uses those words.
func phraseOf(text string) string { return "=" + strings.Join(search.Words(text), " ") }

func isLetters(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || !unicode.IsLetter(r) })
}

// unsplit returns the one term of a word with capitals inside, or "". GitHub
// and YouTube are written github and youtube in names.
func unsplit(word string) string {
	word = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	if !isLetters(word) || len(search.Words(word)) < 2 {
		return ""
	}
	return search.Stem(strings.ToLower(word))
}

// A lexicon remembers how each word was read, as stemming is most of the work of indexing.
type lexicon map[string]reading

type reading struct {
	forms []form
	terms int
}

// formsIn returns the forms of a text's terms, and how many terms it has.
func (l lexicon) formsIn(text string) (forms []form, terms int) {
	for word := range strings.FieldsSeq(text) {
		r, known := l[word]
		if !known {
			for _, term := range search.Terms(word) {
				r = reading{append(r.forms, formsOf(term)...), r.terms + 1}
			}
			if whole := unsplit(word); whole != "" {
				r.forms = append(r.forms, formsOf(whole)...)
			}
			l[word] = r
		}
		forms, terms = append(forms, r.forms...), terms+r.terms
	}
	return forms, terms
}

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
documentation docs`

// meanings maps each term of the thesaurus to the first word of its line,
// marked so that it equals no term.
var meanings = sync.OnceValue(func() map[string]string {
	heads := map[string]string{}
	for line := range strings.Lines(thesaurus) {
		for _, term := range search.Terms(line) {
			heads[term] = "~" + strings.Fields(line)[0]
		}
	}
	return heads
})
