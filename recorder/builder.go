package recorder

import (
	"cmp"
	"slices"
	"time"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies"
)

// A Builder makes a [Session] out of lines.
type Builder struct {
	session Session
	peers   map[peerKey]*peer
}

type peerKey struct{ server, conn string }

// A peer is the state of one connection to a server.
type peer struct {
	server  string
	pending map[string]request // by id
	tasks   map[string]*Call   // by task id
	pages   []strategies.Tool  // of a list that has more to come
	tools   map[string]strategies.Tool
}

// A request waits for a call's result or, with no call, for a page of tools.
type request struct {
	call      *Call
	continues bool
}

// NewBuilder starts a session.
func NewBuilder(path string, header Header) *Builder {
	return &Builder{Session{Header: header, Path: path}, map[peerKey]*peer{}}
}

// Take returns what was added since the last Take. Tool lists and unanswered
// calls carry over, so a long session can be read in parts.
func (b *Builder) Take() *Session {
	taken := b.session
	b.session = Session{Header: taken.Header, Path: taken.Path}
	return &taken
}

// Add takes the next line, and keeps its memory.
func (b *Builder) Add(line Line, number int) {
	event := Event{Time: line.Time, Text: line.Text, Usage: line.Usage, Compaction: line.Compaction, Quota: line.Quota}
	switch {
	case line.Msg != nil:
		b.addMessages(line, number)
		return
	case line.Usage != nil:
		event.Kind = ModelBilled
	case line.Compaction != nil:
		event.Kind = Compacted
	case line.Quota != nil:
		event.Kind = QuotaRead
	case line.Text == "":
		return
	case line.From == FromUser:
		event.Kind = UserSaid
	case line.From == FromAgent:
		event.Kind = AgentSaid
	default:
		event.Kind = HostSaid
	}
	b.emit(event)
}

func (b *Builder) emit(event Event) { b.session.Events = append(b.session.Events, event) }

func (b *Builder) addMessages(line Line, number int) {
	key := peerKey{line.Server, line.Conn}
	p := b.peers[key]
	if p == nil {
		p = &peer{server: line.Server, pending: map[string]request{}, tasks: map[string]*Call{}, tools: map[string]strategies.Tool{}}
		b.peers[key] = p
	}
	for _, message := range line.Messages() {
		id := jsontree.Compact(message.Get("id"))
		// Each side numbers its own requests, so only the client's count here.
		switch isRequest := message.Get("method") != nil; {
		case line.From == FromClient && isRequest:
			b.addRequest(p, id, message, line.Time)
		case line.From == FromServer && !isRequest:
			if err := b.addResponse(p, id, message, line.Time, number); err != nil {
				b.session.Warnings = append(b.session.Warnings, &PlaceError{b.session.Path, number, err})
			}
		}
	}
}

func (b *Builder) addRequest(p *peer, id string, message jsontree.Object, at time.Time) {
	params, _ := jsontree.ParseObject(message.Get("params"))
	if b.session.Client == "" {
		b.session.Client = cmp.Or(params.Text("clientInfo", "name"), params.Text("_meta", "io.modelcontextprotocol/clientInfo", "name"))
	}
	delete(p.pending, id)
	switch message.Text("method") {
	case "tools/list":
		p.pending[id] = request{continues: params.Get("cursor").Kind() == '"'}
	case "tools/call":
		call := &Call{Server: p.server, ID: id, Tool: p.tools[params.Text("name")]}
		call.Tool.Name = params.Text("name")
		if arguments := params.Get("arguments"); arguments.Kind() != 'n' {
			call.Arguments = arguments
		}
		p.pending[id] = request{call: call}
		b.emit(Event{Kind: CallSent, Time: at, Call: call})
	case "tasks/get", "tasks/result":
		if call := p.tasks[params.Text("taskId")]; call != nil {
			p.pending[id] = request{call: call}
		}
	}
}

func (b *Builder) addResponse(p *peer, id string, message jsontree.Object, at time.Time, number int) error {
	asked, ok := p.pending[id]
	delete(p.pending, id)
	data := message.Get("result")
	if !ok || data == nil {
		return nil
	}
	members, err := jsontree.ParseObject(data)
	if err != nil {
		return err
	}
	if asked.call == nil {
		return b.addTools(p, asked, members, at)
	}
	if members.Get("content") == nil && members.Get("structuredContent") == nil {
		if members.Text("resultType") == "input_required" {
			return nil
		}
		// A task's result comes later, in answer to tasks/result or inside the task.
		if task := cmp.Or(members.Text("taskId"), members.Text("task", "taskId")); task != "" {
			p.tasks[task] = asked.call
			if data = members.Get("result"); data == nil {
				return nil
			}
		}
	}
	if asked.call.Line > 0 {
		return nil
	}
	if asked.call.Result, err = strategies.ParseResult(data); err != nil {
		return err
	}
	asked.call.Line = number
	b.session.Calls = append(b.session.Calls, asked.call)
	b.emit(Event{Kind: CallAnswered, Time: at, Call: asked.call})
	return nil
}

func (b *Builder) addTools(p *peer, asked request, page jsontree.Object, at time.Time) error {
	tools, err := strategies.ParseTools(page.Get("tools"))
	if err != nil {
		return err
	}
	for _, tool := range tools {
		p.tools[tool.Name] = tool
	}
	if !asked.continues {
		p.pages = nil
	}
	if p.pages = append(p.pages, tools...); page.Get("nextCursor").Kind() != '"' {
		b.emit(Event{Kind: ToolsListed, Time: at, Server: p.server, Tools: slices.Clip(p.pages)})
	}
	return nil
}
