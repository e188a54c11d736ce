package wire

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestAStrayLineDoesNotEndAServerInProcess(t *testing.T) {
	conn, err := InProcess(mcp.NewServer(&mcp.Implementation{Name: "test"}, nil))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for _, line := range []string{"junk", "[]", `{"id":1,"method":"ping"}`} {
		m, _ := Parse([]byte(line))
		_ = conn.Write(m)
		expect(t, conn, "not a JSON-RPC")
	}
	_ = conn.Write(parsed(`{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"} `))
	expect(t, conn, `"id":9007199254740993,"result"`)
}
