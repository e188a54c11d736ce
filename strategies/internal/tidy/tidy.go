// Package tidy takes out of plain text what says nothing: terminal codes,
// spare white space, rules, all but the last state of a progress bar, repeats
// of a line, and a few filler phrases. No number, name or negation is changed.
package tidy

import (
	"strconv"
	"strings"
)

// Text returns text tidied. Indentation, aligned columns and fenced code are kept.
func Text(text string) string {
	lines := strings.Split(StripANSI(text), "\n")
	for i, line := range lines {
		lines[i] = lastDrawn(strings.TrimRight(line, " \t\r"))
	}
	out := make([]string, 0, len(lines))
	for i, fenced := 0, false; i < len(lines); i++ {
		line := lines[i]
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
			out = append(out, line)
			continue
		}
		switch {
		case fenced:
			out = append(out, line)
		case line == "" || isRule(line):
			if len(out) > 0 && out[len(out)-1] != "" {
				out = append(out, "")
			}
		case i+1 < len(lines) && supersedes(lines[i+1], line):
		default:
			if !isAligned(lines, i) {
				line = withoutFiller(singleSpaced(line))
			}
			out, i = appendRepeats(out, line, lines, i)
		}
	}
	return strings.TrimRight(strings.Join(out, "\n"), "\n")
}

// appendRepeats adds a tidied line for lines[at] and those that repeat it, and
// returns the index of the last.
func appendRepeats(out []string, line string, lines []string, at int) ([]string, int) {
	count := 1
	for at+count < len(lines) && lines[at+count] == lines[at] {
		count++
	}
	if count > 1 {
		if note := " [" + strconv.Itoa(count) + " times]"; len(note) < (count-1)*len(line) {
			return append(out, line+note), at + count - 1
		}
	}
	for range count {
		out = append(out, line)
	}
	return out, at + count - 1
}

// lastDrawn drops the states of a progress bar that carriage returns drew over.
func lastDrawn(line string) string {
	if !strings.Contains(line, "\r") {
		return line
	}
	var kept []string
	for state := range strings.SplitSeq(line, "\r") {
		if state = strings.TrimRight(state, " \t"); state == "" {
			continue
		}
		if last := len(kept) - 1; last >= 0 && (supersedes(state, kept[last]) || shapeOf(state) == shapeOf(kept[last])) {
			kept = kept[:last]
		}
		kept = append(kept, state)
	}
	return strings.Join(kept, "\n")
}

// supersedes reports whether two lines are states of one progress bar. A
// percentage alone is not enough, since rows of data have those too.
func supersedes(next, line string) bool {
	label, before, ok := progressOf(line)
	if !ok {
		return false
	}
	nextLabel, after, ok := progressOf(next)
	return ok && nextLabel == label && after > before
}

// progressOf reads a line such as "Downloading x [===>  ] 40% 2 MB/s".
func progressOf(line string) (label string, percent float64, ok bool) {
	before, _, found := strings.Cut(line, "%")
	if !found {
		return "", 0, false
	}
	label = strings.TrimRight(before, "0123456789.")
	percent, err := strconv.ParseFloat(before[len(label):], 64)
	label = strings.TrimRight(label, barCharacters)
	verb, _, _ := strings.Cut(strings.TrimSpace(label), " ")
	verb = strings.TrimRight(verb, ":")
	hasBar := strings.Contains(line, "=>") && strings.Contains(line, "[") || strings.Contains(line, "[#") || strings.Contains(line, "[=") || strings.Contains(line, "█")
	return label, percent, err == nil && (hasBar || strings.HasSuffix(verb, "ing") || strings.EqualFold(verb, "progress"))
}

const barCharacters = " []()|#=>-.:█▉▊▋▌▍▎▏░▒▓━─╸"

// shapeOf returns a line without its figures and bars.
func shapeOf(line string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' || strings.ContainsRune(barCharacters, r) {
			return -1
		}
		return r
	}, line)
}

func isRule(line string) bool {
	line = strings.TrimSpace(line)
	const shortest = 4 // "---" parts the documents of YAML
	return len(line) >= shortest && strings.Trim(line, "-=_*~─━═") == ""
}

// isAligned reports whether a line and a neighbour are spaced as columns are.
func isAligned(lines []string, at int) bool {
	line := lines[at]
	if !strings.Contains(strings.TrimSpace(line), "  ") || isSentence(line) {
		return false
	}
	for _, other := range [...]int{at - 1, at + 1} {
		if other < 0 || other == len(lines) || lines[other] == line {
			continue
		}
		if strings.Contains(strings.TrimSpace(lines[other]), "  ") || isRule(lines[other]) {
			return true
		}
	}
	return false
}

func isSentence(line string) bool { return strings.TrimRight(line, ".!?") != line }

// singleSpaced leaves a line with quotes alone, since spaces count within them.
func singleSpaced(line string) string {
	words := strings.TrimLeft(line, " \t")
	if !strings.Contains(words, "  ") || strings.ContainsAny(words, "\"`\t") || strings.Contains(words, " '") {
		return line
	}
	return line[:len(line)-len(words)] + strings.Join(strings.Fields(words), " ")
}

// fillers are phrases that a sentence means the same without.
var fillers = [...]struct{ phrase, shorter string }{
	{"Please note that ", ""}, {"It is important to note that ", ""}, {"It is worth noting that ", ""},
	{"It should be noted that ", ""}, {"As a matter of fact, ", ""}, {"Needless to say, ", ""},
	{"Basically, ", ""}, {"Actually, ", ""}, {"Essentially, ", ""}, {"Of course, ", ""},
	{" basically ", " "}, {" actually ", " "}, {" in order to ", " to "}, {"In order to ", "To "},
	{" due to the fact that ", " because "}, {" at this point in time", " now"},
}

// withoutFiller shortens prose, but nothing that quotes.
func withoutFiller(line string) string {
	if !isSentence(line) || strings.ContainsAny(line, "\"`“") {
		return line
	}
	for _, filler := range fillers {
		line = strings.ReplaceAll(line, filler.phrase, filler.shorter)
	}
	return line
}
