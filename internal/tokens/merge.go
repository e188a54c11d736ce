package tokens

import (
	"hash/maphash"
	"sync"
)

const (
	// A piece longer than a window is merged a window at a time, which keeps
	// time linear and memory fixed. The tokens in a window's margin, eight times
	// the longest token, could depend on what follows, so they are merged again.
	windowBits = 12
	window     = 1 << windowBits
	margin     = 1024

	noMerge = noRank << windowBits
)

// A merger applies byte-pair encoding to pieces, for one goroutine at a time.
type merger struct {
	words *vocabulary
	// recent holds the counts of short pieces; a new one replaces the one in its place.
	recent [1 << 14]struct {
		text        [62]byte
		size, count uint8
	}
	// next and prev link the parts of a piece, each named by its first byte.
	next, prev [window + 1]uint16
	// best is a tournament tree. A leaf is the rank of a part joined to the next,
	// then its position, so the root is the leftmost merge of the lowest rank.
	best [2 * window]uint32
}

var mergers = sync.Pool{New: func() any { return &merger{words: o200k()} }}

// count returns the number of tokens in a piece.
func (m *merger) count(piece string) int {
	if len(piece) > len(m.recent[0].text) {
		return m.countLong(piece)
	}
	e := &m.recent[maphash.String(m.words.seed, piece)%uint64(len(m.recent))]
	if string(e.text[:e.size]) != piece {
		e.size, e.count = uint8(copy(e.text[:], piece)), uint8(m.merge(piece))
	}
	return int(e.count)
}

func (m *merger) countLong(piece string) (n int) {
	for len(piece) > window {
		m.merge(piece[:window])
		settled := 0
		for ; settled < window-margin; settled = int(m.next[settled]) {
			n++
		}
		piece = piece[settled:]
	}
	return n + m.merge(piece)
}

// merge joins the bytes of a piece into tokens, which it leaves linked by next, and counts them.
func (m *merger) merge(piece string) int {
	size := len(piece)
	best := m.best[:2*size]
	// candidate is the leaf for joining the part at i to the one at j.
	candidate := func(i, j int) uint32 {
		if j == size {
			return noMerge
		}
		return m.words.rank(piece[i:m.next[j]])<<windowBits | uint32(i)
	}
	set := func(i int, leaf uint32) {
		for i += size; i > 1; i /= 2 {
			best[i] = leaf
			leaf = min(leaf, best[i^1])
		}
		best[1] = leaf
	}
	for i := size - 1; i >= 0; i-- {
		m.next[i], m.prev[i+1] = uint16(i+1), uint16(i)
		best[size+i] = candidate(i, i+1)
	}
	for i := size - 1; i > 0; i-- {
		best[i] = min(best[2*i], best[2*i+1])
	}

	parts := size
	for ; best[1] < noMerge; parts-- {
		left := int(best[1] % window)
		right := int(m.next[left])
		after := m.next[right]
		m.next[left], m.prev[after] = after, uint16(left)
		set(right, noMerge)
		set(left, candidate(left, int(after)))
		if left > 0 {
			before := int(m.prev[left])
			set(before, candidate(before, left))
		}
	}
	return parts
}
