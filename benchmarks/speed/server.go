package main

import (
	"bufio"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/tare/tare/internal/jsontree"
)

// A server is an MCP server over stdio that does next to nothing, so that what
// stands in front of it shows. It answers a method with the file of that name.
type server struct{ dir string }

func (b *bench) newServer() server {
	s := server{b.folder()}
	write(s.dir, "initialize", `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"speed","version":"1"}}`)
	s.setTools(`[{"name":"query","description":"Run a query.","inputSchema":{"type":"object","properties":{"q":{"type":"string"}}}}]`)
	s.setResult("The job has finished. It read 1,204 rows from 3 tables, wrote 17 of them, and left no warnings.")
	return s
}

func (s server) setTools(list string) { write(s.dir, "list", `{"tools":`+list+`}`) }

func (s server) setResult(text string) {
	write(s.dir, "call", fmt.Sprintf(`{"content":[{"type":"text","text":%s}]}`, jsontree.Quote(text)))
}

// after returns words followed by the command that starts the server.
func (s server) after(words ...string) []string {
	return append(words, must(os.Executable()), "-serve", s.dir)
}

// serve is the server's process.
func serve(dir string) {
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		request := must(jsontree.ParseObject(requests.Bytes()))
		id := request.Get("id")
		if id == nil {
			continue
		}
		if result, err := os.ReadFile(filepath.Join(dir, path.Base(request.Text("method")))); err != nil {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"no such method"}}`+"\n", id)
		} else {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", id, result)
		}
	}
}
