package tokens

import (
	"hash/maphash"
	"runtime/debug"
	"strings"
	"sync"
)

const (
	vocabularySize  = 199_998
	vocabularyBytes = 1_397_670

	rankBits = 18
	noRank   = 1<<rankBits - 1
	slots    = 1 << 19
)

// A vocabulary maps a token's bytes to its rank. It is an open-addressed table
// rather than a map, to be small enough for the processor's cache: most lookups
// during a merge are misses, and those read one word.
type vocabulary struct {
	seed   maphash.Seed
	text   string                     // every token, in order of rank
	starts [vocabularySize + 1]uint32 // where each is in text
	slots  [slots]uint32              // some bits of the hash, then the rank plus one; zero when free
	pairs  [1 << 16]uint32            // the rank of every two bytes
}

var o200k = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{seed: maphash.MakeSeed()}
	packed := source()
	var text strings.Builder
	text.Grow(vocabularyBytes)
	for rank := range uint32(vocabularySize) {
		end := 1 + int(packed[0])
		text.Write(packed[1:end])
		packed = packed[end:]
		v.starts[rank+1] = uint32(text.Len())
	}
	v.text = text.String()
	for i := range v.pairs {
		v.pairs[i] = noRank
	}
	for rank := range uint32(vocabularySize) {
		v.insert(rank)
	}
	// Loading leaves megabytes of garbage, which an idle proxy would never collect.
	go debug.FreeOSMemory()
	return v
})

func (v *vocabulary) token(rank uint32) string {
	return v.text[v.starts[rank]:v.starts[rank+1]]
}

func (v *vocabulary) hash(token string) (slot, tag uint32) {
	h := maphash.String(v.seed, token)
	return uint32(h) % slots, uint32(h>>32) &^ noRank
}

func pairIndex(token string) uint16 { return uint16(token[0])<<8 | uint16(token[1]) }

func (v *vocabulary) insert(rank uint32) {
	token := v.token(rank)
	if len(token) == 2 {
		v.pairs[pairIndex(token)] = rank
		return
	}
	i, tag := v.hash(token)
	for v.slots[i] != 0 {
		i = (i + 1) % slots
	}
	v.slots[i] = tag | (rank + 1)
}

// rank returns the rank of a token, or noRank.
func (v *vocabulary) rank(token string) uint32 {
	if len(token) == 2 {
		return v.pairs[pairIndex(token)]
	}
	for i, tag := v.hash(token); v.slots[i] != 0; i = (i + 1) % slots {
		if v.slots[i]&^noRank != tag {
			continue
		}
		if rank := v.slots[i]&noRank - 1; v.token(rank) == token {
			return rank
		}
	}
	return noRank
}
