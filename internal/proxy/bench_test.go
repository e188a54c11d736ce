package proxy

import (
	"fmt"
	"testing"

	"github.com/tare/tare/internal/wire"
)

// BenchmarkCall times a call through the layer, with its share of the ledger.
func BenchmarkCall(b *testing.B) {
	for name, lines := range map[string]int{"small": 2, "100KB": 2000} {
		b.Run(name, func(b *testing.B) {
			client, server := newRig(b, "").listed()
			request, _ := wire.Parse([]byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search","arguments":{"q":"depot"}}}`))
			text := content(prose(lines))
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				must(b, client.Write(request))
				_, _ = server.Read()
				response, _ := wire.Parse(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"result":{%s,"_meta":{"n":%d}}}`, text, i))
				must(b, server.Write(response))
				_, _ = client.Read()
			}
		})
	}
}
