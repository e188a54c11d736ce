package recorder

import (
	"errors"
	"io"
	"iter"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/strategies"
)

// A Session is one context of a model: a cassette, with its messages paired.
type Session struct {
	Header // its Client is also taken from clientInfo
	Path   string
	// Events are all that happened, in order.
	Events []Event
	// Calls are the calls that have a result, in the order of the results.
	Calls []*Call
	// Warnings name what was skipped, by file and line.
	Warnings []error
}

// An EventKind says which fields of an [Event] are set.
type EventKind uint8

// The kinds of event.
const (
	UserSaid     EventKind = iota + 1 // Text
	AgentSaid                         // Text
	HostSaid                          // Text: a summary, a reminder or instructions
	ToolsListed                       // Server and Tools: the whole list, its pages joined
	CallSent                          // Call, which may never be answered
	CallAnswered                      // Call
	ModelBilled                       // Usage
	Compacted                         // Compaction
	QuotaRead                         // Quota
)

// An Event is a step of a session.
type Event struct {
	Kind       EventKind
	Time       time.Time // zero if it is not known
	Text       string
	Server     string
	Tools      []strategies.Tool
	Call       *Call
	Usage      *Usage
	Compaction *Compaction
	Quota      *Quota
}

// A Call is a tools/call with its result. A call that the server refused with
// a JSON-RPC error, or never answered, has none.
type Call struct {
	Server    string
	ID        string          // the request's id, as JSON: 7 or "a"
	Tool      strategies.Tool // as last listed, or just its name
	Arguments jsontext.Value  // nil if there are none
	Result    strategies.Result
	Line      int // of the result, in the session's file
}

// ReadSession reads a whole cassette.
func ReadSession(path string) (*Session, error) {
	r, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.Session()
}

// Session reads the rest of the cassette.
func (r *Reader) Session() (*Session, error) {
	builder := NewBuilder(r.lines.path, r.Header)
	for {
		line, err := r.Next()
		if errors.Is(err, io.EOF) {
			session := builder.Take()
			session.Warnings = append(session.Warnings, r.Warnings...)
			return session, nil
		}
		if err != nil {
			return nil, err
		}
		builder.Add(line, r.LineNumber())
	}
}

// Contexts yields the events between one compaction and the next.
func (s *Session) Contexts() iter.Seq[[]Event] {
	return func(yield func([]Event) bool) {
		start := 0
		for i, event := range s.Events {
			if event.Kind == Compacted {
				if !yield(s.Events[start:i]) {
					return
				}
				start = i + 1
			}
		}
		yield(s.Events[start:])
	}
}
