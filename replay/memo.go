package replay

import "sync"

// A memo remembers what a function made of each text. Most strategies leave
// most results alone, so the same text comes by many times within one call.
type memo[V any] struct {
	compute func(string) V
	mu      sync.Mutex
	known   map[string]V
	kept    map[string]V // outlasts forget
}

func newMemo[V any](compute func(string) V) *memo[V] {
	return &memo[V]{compute: compute, known: map[string]V{}}
}

func (m *memo[V]) of(text string) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.known[text]
	if !ok {
		value, ok = m.kept[text]
	}
	if !ok {
		value = m.compute(text)
		m.known[text] = value
	}
	return value
}

// keep makes what is known so far outlast forget.
func (m *memo[V]) keep() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.kept = m.known
}

func (m *memo[V]) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.known = map[string]V{}
}
