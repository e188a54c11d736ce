package mine

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/values"
	"github.com/tare/tare/recorder"
)

// uses are the distinctive values that the agent wrote.
type uses struct {
	values   []string
	passedOn map[string]bool // for each value: was it in a call's arguments?
	firstAt  [][]string      // for each event: the values that it was the first to write
	inCall   bool
}

func usesIn(events []recorder.Event) *uses {
	u := &uses{passedOn: map[string]bool{}}
	for _, event := range events {
		before := len(u.values)
		switch u.inCall = event.Kind == recorder.CallSent; event.Kind {
		case recorder.AgentSaid:
			u.addText(event.Text)
		case recorder.CallSent:
			for _, leaf := range values.Arguments(event.Call.Arguments) {
				u.addArgument(leaf)
			}
		}
		u.firstAt = append(u.firstAt, u.values[before:])
	}
	return u
}

func (u *uses) add(value string) {
	passedOn, seen := u.passedOn[value]
	if u.passedOn[value] = passedOn || u.inCall; !seen {
		u.values = append(u.values, value)
	}
}

func (u *uses) addArgument(leaf jsontree.Node) {
	key := strings.ToLower(leaf.Key)
	switch {
	case isSetting(key):
	case strings.HasPrefix(key, "old"):
		// Line by line, as hosts number the lines that they show.
		for line := range strings.Lines(leaf.Text) {
			u.addOldLine(line)
		}
	case strings.Contains(leaf.Text, "*** Begin Patch"):
		for line := range strings.Lines(leaf.Text) {
			if line[0] == '-' || line[0] == ' ' {
				u.addOldLine(line[1:])
			} else {
				u.addText(line)
			}
		}
	default:
		if key == "sql" || strings.HasPrefix(strings.ToLower(leaf.Text), "select ") {
			u.addTables(leaf.Text)
		}
		u.addQuoted(leaf.Text)
		u.addText(leaf.Text)
	}
}

// isSetting recognises arguments that the agent chooses and does not look up.
func isSetting(key string) bool {
	return slices.ContainsFunc([]string{
		"type", "mode", "status", "state", "format", "level", "kind", "method", "action", "sort", "order", "priority",
		"limit", "offset", "timeout", "count", "size", "width", "height", "tokens", "_ms",
	}, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

func (u *uses) addOldLine(line string) {
	const shortest = 8
	if line = strings.TrimSpace(line); len(line) >= shortest {
		u.add(line)
	}
}

func (u *uses) addText(text string) {
	for value, kind := range values.In(text) {
		// In prose, such a word is mostly a product that every model knows: GitHub, TypeScript.
		if kind == values.Name && unicode.IsUpper(rune(value[0])) && !strings.ContainsAny(value, "_.") {
			continue
		}
		u.add(value)
		u.addParts(value, kind)
	}
	for _, marks := range [][2]string{{"`", "`"}, {`"`, `"`}, {"“", "”"}, {"「", "」"}} {
		for line := range strings.Lines(text) {
			for quoted := range values.Between(line, marks[0], marks[1]) {
				if !u.inCall || strings.Contains(quoted, " ") {
					u.addQuoted(quoted)
				}
			}
		}
	}
}

// addParts adds what the agent may have built a value from: a number without
// its commas, a name without its qualifier, the file's name or the id in a path.
func (u *uses) addParts(value string, kind values.Kind) {
	switch kind {
	case values.Number:
		u.add(strings.ReplaceAll(value, ",", ""))
	case values.Name:
		if name := value[strings.LastIndexByte(value, '.')+1:]; values.KindOf(name) == values.Name {
			u.add(name)
		}
	case values.Path, values.URL:
		parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("/?&=#", r) })
		if kind == values.URL {
			parts = parts[min(2, len(parts)):] // the scheme and the host
		}
		for i, part := range parts {
			if k := values.KindOf(part); k == values.ID || k == values.Number || k == values.Path && i == len(parts)-1 {
				u.add(part)
			}
		}
	}
}

// addTables adds the tables that a statement of SQL names, which are often plain words.
func (u *uses) addTables(statement string) {
	words := strings.Fields(statement)
	for i := 1; i < len(words); i++ {
		if slices.Contains([]string{"from", "join", "into", "update"}, strings.ToLower(words[i-1])) && unicode.IsLetter(rune(words[i][0])) {
			u.add(strings.TrimRight(words[i], ",;)"))
		}
	}
}

// addQuoted adds text that was set apart, unless it is a short common word.
func (u *uses) addQuoted(text string) {
	const shortestWord, longest = 6, 200
	text = strings.TrimSpace(text)
	if len(text) < 3 || len(text) > longest || strings.Contains(text, "\n") {
		return
	}
	isCode := text == strings.ToUpper(text) && strings.ContainsFunc(text, unicode.IsLetter)
	if values.KindOf(text) != 0 || strings.ContainsFunc(text, unicode.IsLetter) && (len(text) >= shortestWord || isCode) {
		u.add(text)
	}
}
