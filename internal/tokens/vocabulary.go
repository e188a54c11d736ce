package tokens

import (
	"hash/maphash"
	"sync"
)

const (
	// A token's place in the packed vocabulary grows with its rank, so it serves
	// as one. No two places are adjacent, which lets a rank drop the lowest bit.
	placeBits = 21
	placeMask = 1<<placeBits - 1
	noRank    = placeMask >> 1

	slots = 1 << 19
)

// A vocabulary maps a token's bytes to its rank. It is an open-addressed table
// rather than a map, to be small enough for the processor's cache: most lookups
// during a merge are misses, and those read one word.
type vocabulary struct {
	seed   maphash.Seed
	packed []byte          // as [Vocabulary] returns it
	slots  [slots]uint32   // some bits of the hash, then the place of the token's first byte; zero when free
	pairs  [1 << 16]uint32 // the rank of every two bytes
}

var o200k = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{seed: maphash.MakeSeed(), packed: source()}
	for i := range v.pairs {
		v.pairs[i] = noRank
	}
	for place := uint32(1); int(place) < len(v.packed); place += uint32(len(v.token(place))) + 1 {
		v.insert(place)
	}
	return v
})

// Load has the vocabulary ready for the first count.
func Load() { o200k() }

func (v *vocabulary) token(place uint32) []byte { return v.packed[place:][:v.packed[place-1]] }

func slotOf(hash uint64) (slot, tag uint32) {
	return uint32(hash) % slots, uint32(hash>>32) &^ placeMask
}

func pairIndex(first, second byte) uint16 { return uint16(first)<<8 | uint16(second) }

func (v *vocabulary) insert(place uint32) {
	token := v.token(place)
	if len(token) == 2 {
		v.pairs[pairIndex(token[0], token[1])] = place >> 1
		return
	}
	i, tag := slotOf(maphash.Bytes(v.seed, token))
	for v.slots[i] != 0 {
		i = (i + 1) % slots
	}
	v.slots[i] = tag | place
}

// rank returns the rank of a token, or noRank.
func (v *vocabulary) rank(token string) uint32 {
	if len(token) == 2 {
		return v.pairs[pairIndex(token[0], token[1])]
	}
	for i, tag := slotOf(maphash.String(v.seed, token)); v.slots[i] != 0; i = (i + 1) % slots {
		if v.slots[i]&^placeMask != tag {
			continue
		}
		if place := v.slots[i] & placeMask; string(v.token(place)) == token {
			return place >> 1
		}
	}
	return noRank
}
