package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The likeness of words that are not the same.
const (
	synonym      = 0.65
	sameStart    = 0.6
	compound     = 0.45
	abbreviation = 0.35
)

// maxTerms bounds a query, so that a set of its terms fits one word. Further
// terms are ignored.
const maxTerms = 64

// A Query is a question, ready to be matched. It is not safe for concurrent use.
type Query struct {
	// Extreme is set when the question asks for the most or least of something.
	Extreme bool
	// Link is set when it asks for an address.
	Link bool

	terms []term
	known map[string][]Match // by word as written, since words repeat
}

// A term is one thing that a question asks for: a word, a number, or a text
// with its other spellings.
type term struct {
	word, stem string
	related    []string // stems of words that mean much the same
	spellings  []string
	weight     float64
}

// A Match is a place where a text has one of a query's terms.
type Match struct {
	Term     int
	Likeness float64 // 1 for the term itself, less for a word that resembles it
	Position int     // counted in words; -1 for a spelling
}

// Follows reports whether m is the query's next term after another match, and
// stands just after it in the text too.
func (m Match) Follows(other Match) bool {
	const reach = 3 // words
	return m.Term == other.Term+1 && other.Position >= 0 && m.Position > other.Position && m.Position-other.Position <= reach
}

// NewQuery reads a question.
func NewQuery(question string) *Query {
	const longest = 2000 // bytes; no question is longer, and its end says little
	question = question[:min(len(question), longest)]
	q := &Query{known: map[string][]Match{}}
	scan(question, func(kind class, start, end int) {
		switch word := question[start:end]; kind {
		case ideograph:
			for _, pair := range pairs(word) {
				q.add(term{spellings: []string{pair}, weight: pairWeight(pair)})
			}
		case digit:
			q.add(term{word: plainNumber(word), weight: 1})
		default:
			q.addWord(word)
		}
	})
	for _, spellings := range exactParts(question) {
		q.add(term{spellings: spellings, weight: 1})
	}
	return q
}

func (q *Query) addWord(written string) {
	word := string(appendFolded(nil, written))
	q.Extreme = q.Extreme || isSuperlative(word)
	// In capitals it is a name, such as the code IN or the keyword AS.
	if isStopWord(word) && (len(word) == 1 || written != strings.ToUpper(written)) {
		return
	}
	q.Link = q.Link || namesLink(word)
	t := term{word: word, stem: Stem(word), weight: 1}
	if isVague(word) {
		t.weight = 0.35
	}
	t.related = Related(t.stem)
	q.add(t)
}

func (q *Query) add(t term) {
	if len(q.terms) < maxTerms && !slices.ContainsFunc(q.terms, func(other term) bool {
		return t.stem != "" && other.stem == t.stem || other.word == t.word && slices.Equal(other.spellings, t.spellings)
	}) {
		q.terms = append(q.terms, t)
	}
}

// pairWeight discounts hiragana, which mostly spells grammar, and katakana,
// which takes several pairs to spell one word.
func pairWeight(pair string) float64 {
	switch {
	case strings.ContainsFunc(pair, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }):
		return 0.2
	case strings.ContainsFunc(pair, func(r rune) bool { return unicode.Is(unicode.Katakana, r) }):
		return 0.4
	default:
		return 0.8
	}
}

// Len returns the number of terms.
func (q *Query) Len() int { return len(q.terms) }

// Weight returns how much a term says about what is wanted.
func (q *Query) Weight(term int) float64 { return q.terms[term].weight }

// AppendMatches appends the places where text has the query's terms.
func (q *Query) AppendMatches(matches []Match, text string) []Match {
	position := 0
	scan(text, func(kind class, start, end int) {
		position++
		if kind == ideograph {
			return
		}
		word := text[start:end]
		found, ok := q.known[word]
		if !ok {
			found = q.compare(kind, word)
			if kind != digit { // numbers seldom repeat, and are quick to compare
				q.known[word] = found
			}
		}
		for _, match := range found {
			match.Position = position
			matches = append(matches, match)
		}
	})
	for i, t := range q.terms {
		if slices.ContainsFunc(t.spellings, func(spelling string) bool { return holds(text, spelling) }) {
			matches = append(matches, Match{Term: i, Likeness: 1, Position: -1})
		}
	}
	return matches
}

// holds reports whether text has a spelling that is not part of a longer number.
func holds(text, spelling string) bool {
	for from := 0; ; {
		at := strings.Index(text[from:], spelling)
		if at < 0 {
			return false
		}
		at += from
		before := at > 0 && digitsAt(text[:at+1], at-1) > 1
		after := at+len(spelling) < len(text) && digitsAt(text[:at+len(spelling)+1], at+len(spelling)-1) > 1
		if !before && !after {
			return true
		}
		from = at + 1
	}
}

func (q *Query) compare(kind class, written string) []Match {
	var found []Match
	if kind == digit {
		number := plainNumber(written)
		for i, t := range q.terms {
			if t.word == number {
				found = append(found, Match{Term: i, Likeness: 1})
			} else if len(number) <= 2 && slices.Contains(t.related, number) {
				found = append(found, Match{Term: i, Likeness: synonym})
			}
		}
		return found
	}
	var buffer [32]byte
	word, stem := string(appendFolded(buffer[:0], written)), ""
	for i := range q.terms {
		t := &q.terms[i]
		if t.stem == "" {
			continue
		}
		if stem == "" && t.mayShareStem(word) {
			stem = Stem(strings.Clone(word))
		}
		if likeness := t.likeness(word, stem); likeness > 0 {
			found = append(found, Match{Term: i, Likeness: likeness})
		}
	}
	return found
}

// mayShareStem spares most words the stemmer: a stem keeps its word's start.
func (t *term) mayShareStem(word string) bool {
	starts := func(stem string) bool { return strings.HasPrefix(word, stem[:max(1, len(stem)-1)]) }
	return starts(t.stem) || slices.ContainsFunc(t.related, starts)
}

// likeness grades a word against a term. Names are abbreviated, spellings
// differ in their endings, and some languages run words together.
func (t *term) likeness(word, stem string) float64 {
	if word == t.word || stem == t.stem {
		return 1
	}
	shared := 0
	for shared < len(word) && shared < len(t.word) && word[shared] == t.word[shared] {
		shared++
	}
	whole := shared == len(word) || shared >= len(t.stem)
	switch shared = utf8.RuneCountInString(word[:shared]); {
	case shared >= 6, shared >= 4 && whole:
		return sameStart
	case stem != "" && slices.Contains(t.related, stem):
		return synonym
	case len(t.stem) >= 4 && strings.Contains(word, t.stem), len(word) >= 5 && strings.Contains(t.word, word):
		return compound
	case shared == 3 && len(word) == 3 && !isStopWord(word), shared == 3 && len(t.word) == 3:
		return abbreviation
	}
	return 0
}
