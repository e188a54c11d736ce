package inspect

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

const (
	contextLines = 2
	fewMatches   = 20  // with more, context would drown them
	longLine     = 600 // bytes; of a longer line only the matches' surroundings are shown
	reach        = 160

	// Matching takes the size of the pattern times that of the text.
	mostInstructions = 1000
	mostSteps        = 2_000_000_000
)

// Grep returns the count of a pattern's matches, and the lines that hold them
// with their numbers. A pattern in lower case matches either case.
func Grep(ctx context.Context, text, pattern string) (report string, matched bool, err error) {
	re, err := compile(pattern, text)
	if err != nil {
		return "", false, err
	}
	starts := lineStarts(text)
	line := func(i int) string { return strings.TrimRight(text[starts[i]:starts[i+1]], "\r\n") }
	total := len(starts) - 1
	var hits []int
	matches := 0
	for i := range total {
		found := countMatches(ctx, re, line(i))
		if ctx.Err() != nil {
			return "", false, errors.New("grep ran out of time: try a simpler pattern")
		}
		if found > 0 {
			hits, matches = append(hits, i), matches+found
		}
	}

	var out strings.Builder
	fmt.Fprintf(&out, "[%d of %d lines match", len(hits), total)
	if matches != len(hits) {
		fmt.Fprintf(&out, ", %d times", matches)
	}
	out.WriteString("]")
	around := contextLines
	if len(hits) > fewMatches {
		around = 0
	}
	next := 0
	for h, hit := range hits {
		from, to := max(next, hit-around), min(total-1, hit+around)
		if h+1 < len(hits) {
			to = min(to, hits[h+1]-1)
		}
		if from > next && h > 0 && around > 0 {
			out.WriteString("\n--")
		}
		for i := from; i <= to; i++ {
			if i == hit {
				writeMatches(&out, i+1, line(i), re)
			} else if len(line(i)) <= longLine {
				fmt.Fprintf(&out, "\n%d-%s", i+1, line(i))
			}
		}
		next = to + 1
	}
	return out.String(), len(hits) > 0, nil
}

// countMatches stops when the context ends. Each match of a pattern such as
// "a.*b|a" reads the rest of the line, and only a panic gets out of regexp's loop.
func countMatches(ctx context.Context, re *regexp.Regexp, line string) (found int) {
	defer func() {
		if ctx.Err() != nil {
			_ = recover()
		}
	}()
	re.ReplaceAllStringFunc(line, func(string) string {
		if found++; ctx.Err() != nil {
			panic(ctx.Err())
		}
		return ""
	})
	return found
}

func compile(pattern, text string) (*regexp.Regexp, error) {
	if len(pattern) > mostInstructions {
		return nil, fmt.Errorf("grep takes a pattern of at most %d bytes", mostInstructions)
	}
	if pattern == strings.ToLower(pattern) {
		pattern = "(?i)" + pattern
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("grep takes an RE2 regular expression: %w", err)
	}
	longest := 0
	for line := range strings.Lines(text) {
		longest = max(longest, len(line))
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil || len(program.Inst) > mostInstructions || int64(len(program.Inst))*int64(longest) > mostSteps {
		return nil, errors.New("that grep pattern is too costly: make it shorter, with fewer repeats")
	}
	return regexp.Compile(pattern)
}

func writeMatches(out *strings.Builder, number int, line string, re *regexp.Regexp) {
	if len(line) <= longLine {
		fmt.Fprintf(out, "\n%d:%s", number, line)
		return
	}
	const mostWindows = 1000
	shown := 0
	spans := re.FindAllStringIndex(line, mostWindows)
	for _, span := range spans {
		if span[1] <= shown && shown > 0 {
			continue
		}
		from, to := max(0, span[0]-reach), min(len(line), span[1]+reach)
		for from < to && !utf8.RuneStart(line[from]) {
			from++
		}
		for to < len(line) && !utf8.RuneStart(line[to]) {
			to++
		}
		fmt.Fprintf(out, "\n%d:…%s…", number, line[from:to])
		shown = to
	}
	if len(spans) == mostWindows {
		fmt.Fprintf(out, "\n[only the first %d matches of line %d are shown]", mostWindows, number)
	}
}
