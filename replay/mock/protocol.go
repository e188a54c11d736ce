package mock

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
)

const metaLogLevel = "io.modelcontextprotocol/logLevel"

var (
	emptyObject = jsontext.Value("{}")
	versions    = jsontext.Value(`["` + wire.ModernVersion + `","` + strings.Join(wire.LegacyVersions, `","`) + `"]`)
)

// listKey returns the member that holds the items of a list method, or "".
func listKey(method string) string {
	switch method {
	case "tools/list", "prompts/list", "resources/list":
		return strings.TrimSuffix(method, "/list")
	case "resources/templates/list":
		return "resourceTemplates"
	}
	return ""
}

// protocolReply answers what concerns the session and not the recording, so
// that a cassette of either era serves a client of either. Otherwise it returns nil.
func (c *Cassette) protocolReply(request *wire.Message) *wire.Message {
	version := request.Version()
	switch {
	case version != "" && version != wire.ModernVersion:
		return wire.NewError(request.ID, wire.CodeUnsupportedVersion, "protocol version %q is not supported", version).
			With(versions, "error", "data", "supported").With(jsontree.Quote(version), "error", "data", "requested")
	case version != "" && request.Param("_meta", wire.MetaCapabilities) == nil:
		return wire.NewError(request.ID, wire.CodeInvalidParams, "_meta lacks %s", wire.MetaCapabilities)
	case request.Method == "server/discover":
		about := c.about()
		return succeed(request, about.Without("serverInfo").With("supportedVersions", versions).JSON()).
			With(about.Get("serverInfo"), "result", "_meta", wire.MetaServerInfo)
	case request.Method == "subscriptions/listen":
		// A recording never changes, so nothing is agreed to.
		return wire.NewNotification("notifications/subscriptions/acknowledged", nil).
			With(request.ID, "params", "_meta", wire.MetaSubscription).With(emptyObject, "params", "notifications")
	case version != "":
		return nil
	case request.Method == "initialize":
		if version = jsontree.Unquote(request.Param("protocolVersion")); !slices.Contains(wire.LegacyVersions, version) {
			version = wire.LegacyVersion
		}
		return succeed(request, c.about().With("protocolVersion", jsontree.Quote(version)).JSON())
	case slices.Contains([]string{"ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe"}, request.Method):
		return succeed(request, emptyObject)
	}
	return nil
}

// about returns the capabilities, serverInfo and instructions that the server
// gave, or else those that its recording implies.
func (c *Cassette) about() jsontree.Object {
	about := jsontree.Object{}.With("serverInfo", jsontree.Object{}.With("name", jsontree.Quote(c.server)).With("version", jsontree.Quote("recorded")).JSON())
	capabilities := jsontree.Object{}.With("tools", emptyObject)
	for _, e := range c.exchanges {
		switch feature, _, _ := strings.Cut(e.request.Method, "/"); {
		case e.response.Result == nil:
		case feature == "prompts" || feature == "resources":
			capabilities = capabilities.With(feature, emptyObject)
		case e.request.Method == "initialize" || e.request.Method == "server/discover":
			result, _ := jsontree.ParseObject(e.response.Result)
			if info := result.Get("_meta", wire.MetaServerInfo); info != nil {
				about = about.With("serverInfo", info)
			}
			for _, name := range []string{"capabilities", "serverInfo", "instructions"} {
				if value := result.Get(name); value != nil {
					about = about.With(name, value)
				}
			}
		}
	}
	if about.Get("capabilities") == nil {
		return about.With("capabilities", capabilities.JSON())
	}
	return about
}

// impliedList stands in for a list that was never recorded, as in an imported
// transcript: the tools that were called, and nothing of the other kinds.
func (c *Cassette) impliedList(method string) jsontext.Value {
	var items []jsontext.Value
	if method == "tools/list" {
		for _, name := range c.names("tools/call") {
			items = append(items, jsontree.Object{}.With("name", jsontree.Quote(name)).With("inputSchema", jsontext.Value(`{"type":"object"}`)).JSON())
		}
	}
	return jsontree.Object{}.With(listKey(method), jsontree.Array(items)).JSON()
}

func succeed(request *wire.Message, result jsontext.Value) *wire.Message {
	return fit(request, wire.NewResponse(request.ID, result))
}

// fit makes a recorded response answer a request. It adds what the modern
// era requires and a legacy server did not send, and changes nothing else.
func fit(request, response *wire.Message) *wire.Message {
	response = response.With(request.ID, "id")
	result, err := jsontree.ParseObject(response.Result)
	if err != nil || request.Version() == "" || result.Get("resultType") != nil {
		return response
	}
	if listKey(request.Method) != "" || request.Method == "server/discover" || request.Method == "resources/read" {
		result = result.With("ttlMs", jsontext.Value("0")).With("cacheScope", jsontree.Quote("private"))
	}
	return response.With(result.With("resultType", jsontree.Quote("complete")).JSON(), "result")
}
