package proxy

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
)

// extra is a session with [Options.Extra], which runs in this process.
type extra struct {
	conn   wire.Conn
	client *wire.Client
	tools  []strategies.Tool
}

func connectExtra(server *mcp.Server) (*extra, error) {
	conn, err := wire.InProcess(server)
	if err != nil {
		return nil, err
	}
	e := &extra{conn: conn, client: wire.NewClient(conn, nil)}
	if err := e.start(); err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

func (e *extra) start() error {
	hello := fmt.Appendf(nil, `{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"tare","version":"1"}}`, wire.LegacyVersion)
	if _, err := e.client.Call(context.Background(), "initialize", hello); err != nil {
		return err
	}
	if err := e.conn.Write(wire.NewNotification("notifications/initialized", nil)); err != nil {
		return err
	}
	response, err := e.client.Do(context.Background(), wire.NewNotification("tools/list", nil))
	if err == nil {
		e.tools, _, err = parsePage(response)
	}
	return err
}

func (e *extra) call(name string, arguments jsontext.Value) jsontext.Value {
	params := jsontree.Object{{Name: "name", Value: jsontree.Quote(name)}}
	if arguments != nil {
		params = params.With("arguments", arguments)
	}
	result, err := e.client.Call(context.Background(), "tools/call", params.JSON())
	if err != nil {
		return strategies.ErrorResult(err.Error()).JSON()
	}
	return result
}

func (e *extra) close() {
	if e != nil {
		e.conn.Close()
	}
}
