package transcripts

import (
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder"
)

// maxHeld bounds the lines that wait for usage, which some logs never give.
const maxHeld = 1000

// A thread is one context of a model, and becomes one cassette. It holds a
// turn's lines back until the turn's usage is final, since usage goes first
// and tells whether the turn is a copy.
type thread struct {
	*conversion
	header recorder.Header
	now    time.Time // of the line being read

	sink  sink // nil until there is something worth a cassette
	held  []heldLine
	bill  *heldLine // the usage of the held turn
	calls map[string]openCall
	sent  int
}

type heldLine struct {
	recorder.Line
	number int
	call   string // the host's id of the call that the line sends
}

func (l heldLine) isReply() bool {
	return l.From == recorder.FromAgent || l.From == recorder.FromClient
}

// An openCall waits for its result, which does not name its tool.
type openCall struct {
	server string
	id     jsontext.Value
}

// newThread starts a context. Its name is the file's, with a suffix if the file holds several.
func (c *conversion) newThread(suffix, parent string) *thread {
	header := recorder.Header{Name: recorder.Stem(c.path) + suffix, Client: c.client, Parent: parent}
	t := &thread{conversion: c, header: header, calls: map[string]openCall{}}
	c.threads = append(c.threads, t)
	return t
}

func (t *thread) stamp(line recorder.Line) heldLine {
	line.Time = t.now
	return heldLine{Line: line, number: t.lines.Number()}
}

func (t *thread) add(line recorder.Line) { t.hold(t.stamp(line)) }

func (t *thread) hold(line heldLine) {
	if t.usageOnly {
		return
	}
	if t.held = append(t.held, line); len(t.held) > maxHeld {
		t.finish()
	}
}

// say adds the text blocks of a message.
func (t *thread) say(from recorder.Speaker, blocks ...block) {
	for _, b := range blocks {
		speaker, text := from, jsontree.Unquote(b.Text)
		if from == recorder.FromUser {
			speaker, text = attribute(text)
		}
		if text != "" {
			t.add(recorder.Line{From: speaker, Text: text})
		}
	}
}

// call adds a call. Arguments that are no object go under the name "input".
func (t *thread) call(hostID, name string, arguments jsontext.Value) {
	if t.usageOnly {
		return
	}
	server, tool := splitTool(name)
	params := jsontree.Object{member("name", tool)}
	if arguments != nil {
		if arguments.Kind() != '{' {
			arguments = jsontree.Object{{Name: "input", Value: arguments}}.JSON()
		}
		params = params.With("arguments", arguments)
	}
	t.sent++
	id := jsontext.Value(strconv.Itoa(t.sent))
	t.calls[hostID] = openCall{server, id}
	line := t.stamp(recorder.Line{Server: server, From: recorder.FromClient, Msg: jsontree.Object{
		member("jsonrpc", "2.0"), {Name: "id", Value: id}, member("method", "tools/call"), {Name: "params", Value: params.JSON()},
	}.JSON()})
	line.call = hostID
	t.hold(line)
}

func (t *thread) answer(hostID string, result content, isError bool) {
	call, ok := t.calls[hostID]
	if !ok {
		return
	}
	delete(t.calls, hostID)
	t.add(recorder.Line{Server: call.server, From: recorder.FromServer, Msg: jsontree.Object{
		member("jsonrpc", "2.0"), {Name: "id", Value: call.id}, {Name: "result", Value: result.result(isError)},
	}.JSON()})
}

func (t *thread) compact(tokensBefore int, summary string) {
	t.add(recorder.Line{From: recorder.FromHost, Compaction: &recorder.Compaction{TokensBefore: tokensBefore}})
	if summary != "" {
		t.add(recorder.Line{From: recorder.FromHost, Text: summary})
	}
}

// charge sets the usage of the held turn. Usage of nothing is no request.
func (t *thread) charge(usage recorder.Usage) {
	if usage.Prompt()+usage.Output > 0 {
		line := t.stamp(recorder.Line{From: recorder.FromHost, Usage: &usage})
		t.bill = &line
	}
}

// settle ends the held turn. Words after its last reply or result start the next.
func (t *thread) settle() {
	if t.bill == nil {
		return
	}
	start, end := slices.IndexFunc(t.held, heldLine.isReply), len(t.held)
	if start < 0 {
		start = end
	}
	for end > start && (t.held[end-1].From == recorder.FromUser || t.held[end-1].From == recorder.FromHost) {
		end--
	}
	if t.isCopy(t.bill.Usage.ID) {
		for _, line := range t.held[:end] {
			delete(t.calls, line.call)
		}
	} else {
		t.emit(slices.Concat(t.held[:start], []heldLine{*t.bill}, t.held[start:end]))
	}
	t.held, t.bill = slices.Delete(t.held, 0, end), nil
}

// finish lets out all that is held, unless the model never spoke.
func (t *thread) finish() {
	t.settle()
	if t.sink != nil || slices.ContainsFunc(t.held, heldLine.isReply) || len(t.held) > maxHeld {
		t.emit(t.held)
	}
	t.held = nil
}

func (t *thread) emit(lines []heldLine) {
	if t.sink == nil && t.err == nil {
		t.sink, t.err = t.open(t.header)
	}
	for _, line := range lines {
		if t.err == nil {
			t.err = t.sink(line.Line, line.number)
		}
	}
}
