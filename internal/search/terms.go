package search

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Terms returns what a text is found by: its words' stems, less the words
// that only build sentences, and each pair of neighbouring ideographs.
func Terms(text string) []string {
	var terms []string
	scan(text, func(kind class, start, end int) {
		switch word := text[start:end]; kind {
		case ideograph:
			terms = append(terms, pairs(word)...)
		case digit:
			terms = append(terms, plainNumber(word))
		default:
			if word = string(appendFolded(nil, word)); !isStopWord(word) {
				terms = append(terms, Stem(word))
			}
		}
	})
	return terms
}

// Stem returns a lower-case English word without its ending.
func Stem(word string) string {
	const longestWord = 40
	if len(word) > longestWord {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

func pairs(run string) []string {
	var out []string
	for at := range run {
		_, first := utf8.DecodeRuneInString(run[at:])
		if _, second := utf8.DecodeRuneInString(run[at+first:]); second > 0 || at == 0 {
			out = append(out, run[at:at+first+second])
		}
	}
	return out
}

// plainNumber drops the zeros that change nothing: 007 is 7, and 190.0 is 190.
func plainNumber(number string) string {
	if strings.Count(number, ".") == 1 {
		number = strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
	}
	for len(number) > 1 && number[0] == '0' && number[1] != '.' {
		number = number[1:]
	}
	return number
}

// Rarity is BM25's weight of a term that stands in some of all texts.
func Rarity(some, all int) float64 {
	return math.Log(1 + (float64(all-some)+0.5)/(float64(some)+0.5))
}

// Saturation is BM25's worth, from 0 to 2.2, of a term that a text holds so
// often, given the text's length as a multiple of the mean.
func Saturation(often, length float64) float64 {
	const k1, b = 1.2, 0.6
	return often * (k1 + 1) / (often + k1*(1-b+b*length))
}
