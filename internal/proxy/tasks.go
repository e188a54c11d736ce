package proxy

import (
	"sync"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
)

// recentTasks is how many tasks are remembered at least. Nothing says when a
// client is done with one.
const recentTasks = 1024

// tasks holds the call behind each recent task.
type tasks struct {
	mu           sync.Mutex
	newer, older map[string]*call
}

func (t *tasks) put(id string, c *call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.newer == nil || len(t.newer) == recentTasks {
		t.newer, t.older = map[string]*call{}, t.newer
	}
	t.newer[id] = c
}

// of returns the call behind the task that a message names, or nil.
func (t *tasks) of(m *wire.Message) *call {
	id := jsontree.Unquote(m.Param("taskId"))
	t.mu.Lock()
	defer t.mu.Unlock()
	if c := t.newer[id]; c != nil {
		return c
	}
	return t.older[id]
}
