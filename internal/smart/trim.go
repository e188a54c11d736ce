package smart

import (
	"sync"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
	"github.com/tare/tare/strategies/discovery"
)

// Trim returns a server's Conn with shorter schemas in its tool lists.
func Trim(server wire.Conn) wire.Conn { return &trimming{Conn: server} }

type trimming struct {
	wire.Conn
	listings sync.Map // the ids of unanswered tools/list requests
}

func (t *trimming) Write(m *wire.Message) error {
	if m.IsRequest() && m.Method == "tools/list" {
		t.listings.Store(wire.Key(m.ID), true)
	} else if id := m.Cancels(); id != nil {
		t.listings.Delete(wire.Key(id))
	}
	return t.Conn.Write(m)
}

func (t *trimming) Read() (*wire.Message, error) {
	m, err := t.Conn.Read()
	if err == nil && m.IsResponse() {
		if _, listing := t.listings.LoadAndDelete(wire.Key(m.ID)); listing {
			m = trimmed(m)
		}
	}
	return m, err
}

func trimmed(response *wire.Message) *wire.Message {
	result, _ := jsontree.ParseObject(response.Result)
	tools, err := strategies.ParseTools(result.Get("tools"))
	if err != nil {
		return response
	}
	for i, tool := range tools {
		tools[i] = discovery.Trim(tool)
	}
	return response.With(strategies.ToolsJSON(tools), "result", "tools")
}
