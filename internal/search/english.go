package search

import (
	_ "embed"
	"strings"
	"sync"
)

func wordSet(words string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[word] }
}

// isStopWord knows the words that only build sentences.
var isStopWord = wordSet(`a about an and any anything are as at be been being but by can could did do does for from had
	has have how i if in into is it its me my of on or our s should so some something t than that the their them then
	there these they this those to us was we were what when where whether which who whom whose why will with would you your`)

// isVague knows the words that questions use and answers seldom repeat.
var isVague = wordSet(`actually after all already also anyone before called come each exactly find get give go got happen
	happens here just know like make many much need now one only other out really say says see still tell up use used
	using want way while`)

var namesLink = wordSet(`url urls uri href link links address download`)

var isIrregularSuperlative = wordSet(`most least best worst first last max maximum min minimum top peak than`)

var endsLikeSuperlative = wordSet(`test request manifest digest interest suggest guest forest ingest harvest contest
	protest invest honest modest unittest pytest vitest subtest`)

func isSuperlative(word string) bool {
	return isIrregularSuperlative(word) || len(word) > 5 && strings.HasSuffix(word, "est") && !endsLikeSuperlative(word)
}

// thesaurus holds everyday words of software and of records that may stand
// for each other, a group to a line.
//
//go:embed thesaurus.txt
var thesaurus string

var related = sync.OnceValue(func() map[string][]string {
	related := map[string][]string{}
	for group := range strings.Lines(thesaurus) {
		stems := strings.Fields(group)
		for i, word := range stems {
			stems[i] = Stem(word)
		}
		for _, stem := range stems {
			related[stem] = append(related[stem], stems...)
		}
	}
	return related
})

// Related returns the stems that may stand for a stem, itself among them.
func Related(stem string) []string { return related()[stem] }

// IsVague reports whether questions use a lower-case word that answers seldom repeat.
func IsVague(word string) bool { return isVague(word) }
