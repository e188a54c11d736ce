package usage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies/gates"
)

// Options set up a [Service].
type Options struct {
	Gate    string // one of gates.Names, or empty for the default
	Version string // tare's own
}

// A Service answers the usage tools. It is safe for concurrent use.
type Service struct {
	Options
	history  History
	fetching sync.Mutex // lets one call ask the endpoint for all that wait
	marks    sync.Map   // a mark for each markKey
}

// NewService returns a service over the user's history.
func NewService(options Options) (*Service, error) {
	options.Gate = cmp.Or(options.Gate, gates.Default)
	if _, err := gates.New(options.Gate); err != nil {
		return nil, err
	}
	history, err := OpenHistory()
	return &Service{Options: options, history: history}, err
}

// Server returns an MCP server with the usage tools.
func (s *Service) Server() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "tare-usage", Version: s.Version}, nil)
	server.AddReceivingMiddleware(withoutNulls)
	for _, t := range tools() {
		t.register(server, s)
	}
	return server
}

// withoutNulls takes a null argument as one left out, which is what a model means by it.
func withoutNulls(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil {
			if given, err := jsontree.ParseObject(call.Params.Arguments); err == nil {
				call.Params.Arguments = []byte(slices.DeleteFunc(given, func(m jsontree.Member) bool { return m.Value.Kind() == 'n' }).JSON())
			}
		}
		return next(ctx, method, request)
	}
}

// ToolNames returns the names of the server's tools.
func ToolNames() []string {
	var names []string
	for _, t := range tools() {
		names = append(names, t.name)
	}
	return names
}

// Protocol returns the instructions for CLAUDE.md.
func Protocol() string {
	var b strings.Builder
	b.WriteString("## Subscription usage\n\nYou cannot see the usage bar. These tools show it to you. Their advice enforces nothing.\n\n")
	for _, t := range tools() {
		var arguments []string
		for _, a := range t.arguments {
			text := a.name
			if !a.required {
				text += "?"
			}
			if a.Enum != nil {
				text += ": " + strings.Join(a.Enum, "|")
			}
			arguments = append(arguments, text)
		}
		fmt.Fprintf(&b, "- `%s(%s)`: %s %s\n", t.name, strings.Join(arguments, ", "), t.description, t.when)
	}
	b.WriteString("\nWhen usage is unknown, go on with the work, and never guess a figure.\n")
	return b.String()
}

// A tool is all that the server and the protocol say of one tool.
type tool struct {
	name, description string
	when              string // to call it, for the protocol
	arguments         []argument
	writes            bool
	handle            func(*mcp.Server, *mcp.Tool, *Service)
}

type argument struct {
	name        string
	required    bool
	Type        string   `json:"type"`
	Enum        []string `json:"enum,omitempty"`
	Minimum     int      `json:"minimum,omitempty"`
	Description string   `json:"description,omitempty"`
}

type inputSchema struct {
	Type       string              `json:"type"`
	Properties map[string]argument `json:"properties"`
	Required   []string            `json:"required,omitempty"`
}

func (t tool) register(server *mcp.Server, service *Service) {
	schema := inputSchema{Type: "object", Properties: map[string]argument{}}
	for _, a := range t.arguments {
		schema.Properties[a.name] = a
		if a.required {
			schema.Required = append(schema.Required, a.name)
		}
	}
	t.handle(server, &mcp.Tool{
		Name:        t.name,
		Description: t.description,
		InputSchema: schema,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: !t.writes, DestructiveHint: new(false)},
	}, service)
}

// answering makes a tool of a method, whose answer goes out as JSON in a text block.
func answering[In, Out any](method func(*Service, context.Context, *mcp.ServerSession, In) (Out, error)) func(*mcp.Server, *mcp.Tool, *Service) {
	return func(server *mcp.Server, t *mcp.Tool, service *Service) {
		mcp.AddTool(server, t, func(ctx context.Context, request *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
			answer, err := method(service, ctx, request.Session, in)
			if err != nil {
				return nil, nil, err
			}
			text, err := json.Marshal(answer)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, nil, err
		})
	}
}
