package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func init() { programs["sdkserver"] = sdkServerMain }

// sdkServerMain serves [newSDKServer] over stdio. Its arguments are printed
// to stdout first, as a banner.
func sdkServerMain() {
	for _, banner := range os.Args[1:] {
		fmt.Println(banner)
	}
	_ = newSDKServer().Run(context.Background(), &mcp.StdioTransport{})
}

// newSDKServer returns a real MCP server for scripts, with the tools
// echo(text, repeat?), rows(count), read(path), env(name), sleep(ms), fail(),
// ask(text) and exit(status), a resource and a prompt.
func newSDKServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "sdkserver", Version: "1"}, nil)

	type echo struct {
		Text   string `json:"text"`
		Repeat int    `json:"repeat,omitempty"`
	}
	addTextTool(server, "echo", "Repeat a text", func(_ context.Context, _ *mcp.CallToolRequest, in echo) (string, error) {
		return strings.Repeat(in.Text, max(1, in.Repeat)), nil
	})
	type read struct {
		Path string `json:"path"`
	}
	addTextTool(server, "read", "Read a file", func(_ context.Context, _ *mcp.CallToolRequest, in read) (string, error) {
		data, err := os.ReadFile(in.Path)
		return string(data), err
	})
	type env struct {
		Name string `json:"name"`
	}
	addTextTool(server, "env", "Show an environment variable", func(_ context.Context, _ *mcp.CallToolRequest, in env) (string, error) {
		return os.Getenv(in.Name), nil
	})
	type sleep struct {
		MS int `json:"ms"`
	}
	addTextTool(server, "sleep", "Report progress, then wait", func(ctx context.Context, call *mcp.CallToolRequest, in sleep) (string, error) {
		if token := call.Params.GetProgressToken(); token != nil {
			_ = call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: 1})
		}
		select {
		case <-time.After(time.Duration(in.MS) * time.Millisecond):
			return "awake", nil
		case <-ctx.Done():
			fmt.Fprintln(os.Stderr, "sdkserver: sleep cancelled")
			return "", ctx.Err()
		}
	})
	addTextTool(server, "fail", "Return a tool error", func(context.Context, *mcp.CallToolRequest, struct{}) (string, error) {
		return "", fmt.Errorf("it failed")
	})
	addTextTool(server, "ask", "Ask the user of a legacy client", func(ctx context.Context, call *mcp.CallToolRequest, in echo) (string, error) {
		answer, err := call.Session.Elicit(ctx, &mcp.ElicitParams{Message: in.Text})
		if err != nil {
			return "", err
		}
		return answer.Action, nil
	})
	type exit struct {
		Status int `json:"status"`
	}
	addTextTool(server, "exit", "End the server without a reply", func(_ context.Context, _ *mcp.CallToolRequest, in exit) (string, error) {
		fmt.Fprintln(os.Stderr, "sdkserver: exiting")
		os.Exit(in.Status)
		return "", nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "rows", Description: "List rows, as text and structured content", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}, sdkRows)

	server.AddResource(&mcp.Resource{Name: "note", URI: "test://note"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: "test://note", Text: "a note"}}}, nil
	})
	server.AddPrompt(&mcp.Prompt{Name: "greet"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: "hello"}}}}, nil
	})
	return server
}

func addTextTool[In any](server *mcp.Server, name, description string, run func(context.Context, *mcp.CallToolRequest, In) (string, error)) {
	mcp.AddTool(server, &mcp.Tool{Name: name, Description: description}, func(ctx context.Context, call *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		text, err := run(ctx, call, in)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
	})
}

type sdkRow struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Size int    `json:"size"`
}

type sdkTable struct {
	Rows []sdkRow `json:"rows"`
}

func sdkRows(_ context.Context, _ *mcp.CallToolRequest, in struct {
	Count int `json:"count"`
}) (*mcp.CallToolResult, sdkTable, error) {
	table := sdkTable{Rows: make([]sdkRow, in.Count)}
	for i := range table.Rows {
		table.Rows[i] = sdkRow{ID: i, Name: fmt.Sprintf("item-%d", i), Size: i * 7919 % 1000}
	}
	return nil, table, nil
}
