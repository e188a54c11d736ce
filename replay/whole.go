package replay

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// A word is a place in a digest's vocabulary.
type word int32

const unknownWord word = -1

// A digest is what must be shown for a result to count as read whole: its
// distinct words, and a signature of each distinct line or JSON record. So a
// rendering may say once what repeats, and may not drop a row.
type digest struct {
	vocabulary map[string]word
	spellings  []string
	wanted     []bool // by word
	words      int    // how many are wanted
	lines      []signature
	spelt      *memo[[]word]
}

// A signature is a line's rarest words, which must be shown near each other.
type signature struct {
	rarest word
	others [2]word // the rarest again, on a shorter line
	reach  int32
}

func newDigest(original string) *digest {
	d := &digest{vocabulary: map[string]word{}}
	d.spelt = newMemo(func(text string) []word { return d.spell(nil, unescape(text)) })
	var shown []word
	eachWord(unescape(original), func(spelling []byte) {
		w, known := d.vocabulary[string(spelling)]
		if !known {
			w = word(len(d.spellings))
			d.spellings = append(d.spellings, string(spelling))
			d.vocabulary[d.spellings[w]] = w
		}
		shown = append(shown, w)
	})

	text := substance(original)
	d.wanted = make([]bool, len(d.spellings))
	for _, w := range d.spell(nil, text) {
		if w != unknownWord && !d.wanted[w] {
			d.wanted[w] = true
			d.words++
		}
	}
	// Markup may hold a line's words apart in the original itself; no rendering owes that line.
	itself := d.goal()
	itself.see(shown)
	d.lines = slices.DeleteFunc(d.sign(blank(text, `":`, jsonKey)), func(s signature) bool { return !itself.shows(s) })
	return d
}

// spell appends the words of text.
func (d *digest) spell(words []word, text string) []word {
	eachWord(text, func(spelling []byte) {
		w, known := d.vocabulary[string(spelling)]
		if !known {
			w = unknownWord
		}
		words = append(words, w)
	})
	return words
}

// sign returns the signature of each distinct line of text.
func (d *digest) sign(text string) []signature {
	type line struct {
		distinct []word
		length   int
	}
	var (
		lines  []line
		words  []word
		key    []byte
		met    = map[string]bool{}
		spread = make([]int, len(d.spellings)) // how many lines hold a word
	)
	for text := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '{' || r == '}' }) {
		words, key = d.spell(words[:0], text), key[:0]
		for _, w := range words {
			key = binary.AppendVarint(key, int64(w))
		}
		if len(words) == 0 || met[string(key)] || slices.Contains(words, unknownWord) {
			continue
		}
		met[string(key)] = true
		slices.Sort(words)
		lines = append(lines, line{length: len(words), distinct: slices.Clone(slices.Compact(words))})
		for _, w := range lines[len(lines)-1].distinct {
			spread[w]++
		}
	}
	signatures := make([]signature, len(lines))
	for i, line := range lines {
		slices.SortFunc(line.distinct, func(a, b word) int {
			if spread[a] != spread[b] {
				return cmp.Compare(spread[a], spread[b])
			}
			return strings.Compare(d.spellings[a], d.spellings[b])
		})
		rarest := line.distinct[0]
		signatures[i] = signature{rarest, [2]word{rarest, rarest}, int32(3*line.length + 5)}
		copy(signatures[i].others[:], line.distinct[1:])
	}
	return signatures
}

// wholeGoal is met once nearly all of a digest has been shown.
type wholeGoal struct {
	*digest
	shown   []word
	latest  []int32 // by word: where it was last shown, or -1
	earlier []int32 // by place in shown: where the same word was shown before, or -1
	unseen  int     // wanted words not shown yet
	missing []signature
	cursor  int // where the last line was found
}

func (d *digest) goal() *wholeGoal {
	return &wholeGoal{digest: d, latest: slices.Repeat([]int32{-1}, len(d.spellings)), unseen: d.words, missing: slices.Clone(d.lines)}
}

func (g *wholeGoal) met(reply string) bool {
	g.see(g.spelt.of(reply))
	if g.unseen > slack(g.words) {
		return false
	}
	missed := 0
	g.missing = slices.DeleteFunc(g.missing, func(s signature) bool {
		found := missed <= slack(len(g.lines)) && g.shows(s)
		missed += count(!found)
		return found
	})
	return missed <= slack(len(g.lines))
}

// slack is how many of n things may be missing: 1%, and up to three of a few dozen.
func slack(n int) int { return max(n/100, min(3, n/20)) }

func (g *wholeGoal) see(words []word) {
	g.earlier = slices.Grow(g.earlier, len(words))
	for i, w := range words {
		before := int32(-1)
		if w != unknownWord {
			before, g.latest[w] = g.latest[w], int32(len(g.shown)+i)
			g.unseen -= count(before < 0 && g.wanted[w])
		}
		g.earlier = append(g.earlier, before)
	}
	g.shown = append(g.shown, words...)
}

// shows reports whether a line's signature has been shown. Renderings keep the
// order of lines, so looking first after the last line keeps the search linear.
func (g *wholeGoal) shows(s signature) bool {
	around := func(at int) []word {
		return g.shown[max(0, at-int(s.reach)):min(len(g.shown), at+int(s.reach))]
	}
	signs := func(at int) bool {
		if !slices.Contains(around(at), s.others[0]) || !slices.Contains(around(at), s.others[1]) {
			return false
		}
		g.cursor = at
		return true
	}
	if i := slices.Index(g.shown[g.cursor:min(len(g.shown), g.cursor+2*int(s.reach))], s.rarest); i >= 0 && signs(g.cursor+i) {
		return true
	}
	for at := g.latest[s.rarest]; at >= 0; at = g.earlier[at] {
		if signs(int(at)) {
			return true
		}
	}
	return false
}
