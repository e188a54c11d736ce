package replay

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/replay/mine"
)

// A Mode says where needs come from.
type Mode string

// The modes. In each, a call with no need is taken as needed whole.
const (
	Auto     Mode = "auto"     // Labelled for a cassette with a needs file, else Mined
	Labelled Mode = "labelled" // from NAME.needs.jsonl
	Mined    Mode = "mined"    // from what the agent went on to use: the best case
	Whole    Mode = "whole"    // none: the worst case
)

const (
	kindWhole     = "whole"
	sourceAssumed = "assumed"
)

// A need is something that the agent had to learn from a result.
type need struct {
	Kind     string   `json:"kind"`
	Question string   `json:"question"`
	Evidence []string `json:"evidence"`
	source   string
}

// searchable reports whether asking could meet the need with part of a result.
func (n need) searchable() bool { return n.Kind != kindWhole && n.Question != "" }

// assumed is the need of a call that has no other.
var assumed = need{Kind: kindWhole, source: sourceAssumed}

// A label is a line of a needs file.
type label struct {
	Server string         `json:"server"`
	ID     jsontext.Value `json:"id"`
	need

	place *recorder.PlaceError
	used  bool
}

type callKey struct{ server, id string }

// A needSource gives the needs of one file's sessions.
type needSource struct {
	mode   Mode // never Auto
	labels []*label
	byCall map[callKey][]*label
}

func newNeedSource(mode Mode, cassette string) (needSource, error) {
	source := needSource{mode: mode, byCall: map[callKey][]*label{}}
	if mode == Mined || mode == Whole {
		return source, nil
	}
	lines, err := recorder.OpenScanner(recorder.NeedsPath(cassette))
	if errors.Is(err, fs.ErrNotExist) {
		if mode == Auto {
			source.mode = Mined
		}
		return source, nil
	}
	if err != nil {
		return source, err
	}
	defer lines.Close()
	source.mode = Labelled
	source.labels, err = parseLabels(lines)
	for _, l := range source.labels {
		key := callKey{l.Server, jsontree.Compact(l.ID)}
		source.byCall[key] = append(source.byCall[key], l)
	}
	return source, err
}

func parseLabels(lines *recorder.Scanner) (labels []*label, err error) {
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return labels, nil
		}
		if err != nil {
			return nil, err
		}
		if line[0] != '{' {
			return nil, lines.Fault(errors.New("not a JSON object; a needs file has one need on each line"))
		}
		l := &label{need: need{source: string(Labelled)}}
		if err := json.Unmarshal(line, l); err != nil {
			return nil, lines.Fault(recorder.Describe(err))
		}
		if err := l.check(); err != nil {
			return nil, lines.Fault(err)
		}
		l.place, _ = errors.AsType[*recorder.PlaceError](lines.Fault(nil))
		labels = append(labels, l)
	}
}

func (l *label) check() error {
	switch {
	case l.Server == "" || l.ID == nil:
		return errors.New(`a need names its call by "server" and "id"`)
	case !slices.Contains([]string{"lookup", "multi", "action", kindWhole}, l.Kind):
		return fmt.Errorf("unknown kind of need %q (known: lookup, multi, action, whole)", l.Kind)
	case l.Kind != kindWhole && (l.Question == "" || len(l.Evidence) == 0 || slices.Contains(l.Evidence, "")):
		return fmt.Errorf(`a need of kind %s takes a "question" and "evidence"`, l.Kind)
	}
	return nil
}

// needs returns the labelled or mined needs of each call that has any.
func (s needSource) needs(session *recorder.Session) map[*recorder.Call][]need {
	needs := map[*recorder.Call][]need{}
	if s.mode == Mined {
		for call, mined := range mine.Needs(session) {
			needs[call] = []need{{mined.Kind, mined.Question, mined.Evidence, string(Mined)}}
		}
	}
	for _, call := range session.Calls {
		for _, l := range s.byCall[callKey{call.Server, call.ID}] {
			l.used = true
			needs[call] = append(needs[call], l.need)
		}
	}
	return needs
}

// unused returns a warning for each label that no call took.
func (s needSource) unused() (warnings []error) {
	for _, l := range s.labels {
		if !l.used {
			l.place.Err = fmt.Errorf("the cassette has no answered call of %q with id %s, so this need is skipped", l.Server, l.ID)
			warnings = append(warnings, l.place)
		}
	}
	return warnings
}
