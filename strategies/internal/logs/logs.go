// Package logs renders logs and test output. Lines that are alike are folded
// into their pattern and the fields that differ; alerts stay as they are.
package logs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tare/tare/strategies/internal/document"
	"github.com/tare/tare/strategies/internal/lines"
	"github.com/tare/tare/strategies/internal/profile"
	"github.com/tare/tare/strategies/internal/tidy"
)

const (
	shortestRun = 6 // fewer lines read better as they are
	placeholder = "_"
)

// Render folds a log. Patterns take some effort to read, so they are used only
// where they save a good part of it.
func Render(text string) *document.Document {
	entries := withoutBlanks(lines.Split(tidy.StripANSI(text), lines.Log).Units)
	size := (&document.Document{Units: entries}).Size()
	if doc := render(entries, true); doc.Size()*3 < size*2 {
		return doc
	}
	return render(entries, false)
}

// withoutBlanks keeps the blank start of a long line, or its rest would join the line before.
func withoutBlanks(entries []document.Unit) []document.Unit {
	kept := entries[:0]
	for i, entry := range entries {
		if isPiece(entries[i:]) || strings.TrimSpace(entry.Text) != "" {
			kept = append(kept, entry)
		}
	}
	return kept
}

func render(entries []document.Unit, patterns bool) *document.Document {
	f := folder{doc: &document.Document{Units: make([]document.Unit, 0, len(entries))}, patterns: patterns}
	f.doc.Omit("spacing")
	if patterns {
		entries = f.withoutIdleStarts(entries)
	}
	for len(entries) > 0 {
		entries = entries[f.fold(entries):]
	}
	return f.doc
}

type folder struct {
	doc      *document.Document
	patterns bool
	groups   []group // the lines that the current one is indented under
}

type group struct{ indent, unit int }

// add puts a unit under the nearest line above it that is indented less.
func (f *folder) add(unit document.Unit) int {
	indent := len(indentOf(unit.Text))
	for len(f.groups) > 0 && f.groups[len(f.groups)-1].indent >= indent {
		f.groups = f.groups[:len(f.groups)-1]
	}
	unit.Parent, unit.Line = document.Root, 0
	if len(f.groups) > 0 {
		unit.Parent = f.groups[len(f.groups)-1].unit
	}
	at := f.doc.Add(unit)
	f.groups = append(f.groups, group{indent, at})
	return at
}

// fold renders the first entries, and returns how many it took.
func (f *folder) fold(entries []document.Unit) int {
	first := entries[0]
	repeats := 1
	for repeats < len(entries) && entries[repeats].Text == first.Text && !entries[repeats].Continues {
		repeats++
	}
	if repeats > 2 && !first.Continues {
		first.Text = fmt.Sprintf("%s [×%d]", squeezed(first.Text), repeats)
		f.add(first)
		return repeats
	}
	if f.patterns {
		if rows, varying := alike(entries); len(rows) >= shortestRun {
			f.pattern(first, rows, varying)
			return len(rows)
		}
	}
	if !isPiece(entries) {
		first.Text = squeezed(first.Text)
	}
	f.add(first)
	return 1
}

// alike returns the fields of the first entries that follow one pattern, and
// which fields vary. The pattern must be a good part of each line.
func alike(entries []document.Unit) (rows [][]string, varying []bool) {
	for i, entry := range entries {
		if standsOut(entry) || !isOneLine(entries[i:]) || indentOf(entry.Text) != indentOf(entries[0].Text) {
			break
		}
		fields := strings.Fields(entry.Text)
		if i == 0 {
			varying = make([]bool, len(fields))
		} else if len(fields) != len(varying) {
			break
		}
		widened, fixed := slices.Clone(varying), 0
		for c, field := range fields {
			if widened[c] = widened[c] || i > 0 && field != rows[0][c]; !widened[c] {
				fixed++
			}
		}
		if fixed*3 < len(fields)*2 || slices.Contains(fields, placeholder) {
			break
		}
		// The first lines settle the pattern. If nothing varies in them, there is none.
		if i >= shortestRun && (!slices.Equal(widened, varying) || fixed == len(fields)) {
			break
		}
		rows, varying = append(rows, fields), widened
	}
	if !slices.Contains(varying, true) {
		return nil, nil
	}
	return rows, varying
}

func standsOut(entry document.Unit) bool {
	return entry.Kind == document.Alert || entry.Unusual || entry.Extreme != "" || entry.RunnerUp
}

// isOneLine reports whether the first entry is a whole line, and no more.
func isOneLine(entries []document.Unit) bool {
	return !isPiece(entries) && !strings.Contains(strings.TrimSpace(entries[0].Text), "\n")
}

// isPiece reports whether the first entry is part of a long line.
func isPiece(entries []document.Unit) bool {
	return entries[0].Continues || len(entries) > 1 && entries[1].Continues
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func (f *folder) pattern(first document.Unit, rows [][]string, varying []bool) {
	pattern := slices.Clone(rows[0])
	values := make([]string, len(rows))
	for c := range pattern {
		if varying[c] {
			pattern[c] = placeholder
			for r, row := range rows {
				values[r] = strings.TrimPrefix(values[r]+" "+row[c], " ")
			}
		}
	}
	head := fmt.Sprintf("%s%s [×%d, with %s =", indentOf(first.Text), strings.Join(pattern, " "), len(rows), placeholder)
	if counts(values) && profile.IsPass(first.Text) {
		f.add(document.Unit{Text: fmt.Sprintf("%s %s to %s]", head, values[0], values[len(values)-1]), Kind: document.Row})
		return
	}
	label := f.add(document.Unit{Text: head + " each line below]", Kind: document.Label})
	for _, value := range values {
		f.doc.Add(document.Unit{Text: " " + value, Parent: label, Kind: document.Row})
	}
}

// counts reports whether values are whole numbers that go up by one.
func counts(values []string) bool {
	first, err := strconv.Atoi(values[0])
	for i, value := range values {
		if err != nil || value != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

// squeezed drops blank lines and the padding that lines up columns.
func squeezed(entry string) string {
	var out []string
	for line := range strings.Lines(entry) {
		if line = strings.TrimRight(line, " \t\r\n"); line == "" {
			continue
		}
		indent := indentOf(line)
		body := line[len(indent):]
		// Quoted text may be compared or searched for, so its spaces matter.
		if at := strings.Index(body, "   "); at >= 0 && !strings.ContainsAny(body, "\"`^") {
			body = strings.Join(strings.Fields(body), " ")
		}
		out = append(out, indent+body)
	}
	return strings.Join(out, "\n")
}
