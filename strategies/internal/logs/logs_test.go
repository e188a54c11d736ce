package logs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/tare/tare/internal/seeded"
)

var folded = regexp.MustCompile(`^(.*) \[×(\d+)(?:, with _ = (?:(\d+) to \d+|(each) line below))?\]$`)

// unfold writes a rendering out again, as a reader would.
func unfold(text string) (lines []string) {
	for rest := strings.Split(text, "\n"); len(rest) > 0; {
		line := rest[0]
		rest = rest[1:]
		m := folded.FindStringSubmatch(line)
		if m == nil {
			lines = append(lines, line)
			continue
		}
		times, _ := strconv.Atoi(m[2])
		for i := range times {
			line = m[1]
			if first, err := strconv.Atoi(m[3]); err == nil {
				line = strings.Replace(line, "_", strconv.Itoa(first+i), 1)
			} else if m[4] != "" {
				for value := range strings.FieldsSeq(rest[0]) {
					line = strings.Replace(line, "_", value, 1)
				}
				rest = rest[1:]
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func TestFoldingCanBeUndone(t *testing.T) {
	format := rapid.SampledFrom([]string{
		"ok %[1]d should be equal", "not ok %[1]d should be equal", "10:00:00 INFO served the page /p/%[1]d in %[2]d ms",
		"10:00:00 ERROR job %[1]d failed", "10:00:00 INFO still waiting%.0[1]s",
	})
	rapid.Check(t, func(t *rapid.T) {
		var lines []string
		for _, format := range rapid.SliceOfN(format, 1, 6).Draw(t, "runs") {
			for range rapid.IntRange(1, 40).Draw(t, "length") {
				line, _, _ := strings.Cut(fmt.Sprintf(format, len(lines), len(lines)%3), "%!")
				lines = append(lines, line)
			}
		}
		text := Render(strings.Join(lines, "\n")).String()
		if !slices.Equal(unfold(text), lines) {
			t.Fatalf("unfolds to other lines:\n%s", text)
		}
		for _, line := range lines {
			if (strings.HasPrefix(line, "not ok") || strings.Contains(line, "ERROR")) && !strings.Contains(text, line) {
				t.Fatalf("%q was folded", line)
			}
		}
	})
}

func TestPassesAreCounted(t *testing.T) {
	var run strings.Builder
	for i := range 500 {
		fmt.Fprintf(&run, "\x1b[32mok %d adds up\x1b[0m\n", i+1)
	}
	const want = "ok 1 adds up\nok _ adds up [×498, with _ = 2 to 499]\nok 500 adds up"
	if got := Render(run.String()).String(); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestLinesThatDifferOnlyInSpacingAreNotSearchedAgainAndAgain(t *testing.T) {
	work := func(pairs int) float64 {
		log := strings.Repeat("10:00:00 INFO still waiting\n10:00:00 INFO still  waiting\n", pairs)
		return testing.AllocsPerRun(1, func() { Render(log) })
	}
	if small, large := work(100), work(1000); large > 12*small {
		t.Errorf("ten times the lines took %.0f times the allocations", large/small)
	}
}

func TestOutputStaysUnderTheTestThatWroteIt(t *testing.T) {
	var run strings.Builder
	for i := range 100 {
		fmt.Fprintf(&run, "=== RUN   TestCase%d\n--- PASS: TestCase%[1]d (0.00s)\n", i)
	}
	run.WriteString("=== CONT  TestA\ndialling\n=== CONT  TestB\nno route\n--- PASS: TestA (0.00s)\n--- FAIL: TestB (0.00s)\n")
	if got := Render(run.String()).String(); !strings.Contains(got, "TestB\nno route") || strings.Contains(got, "=== RUN") {
		t.Errorf("got:\n%s", got)
	}
}

func TestALongLineThatStartsBlankStaysItsOwn(t *testing.T) {
	got := Render("10:00:00 INFO first\n" + strings.Repeat(" ", 600) + "second").String()
	if !strings.HasPrefix(got, "10:00:00 INFO first\n") {
		t.Errorf("got %q", got)
	}
}

func FuzzRender(f *testing.F) {
	f.Add("=== RUN   TestA\n--- PASS: TestA (0.00s)\n12:00:00 ERROR x\n  at y\n")
	f.Fuzz(func(t *testing.T, text string) {
		for i, unit := range Render(text).Units {
			if unit.Parent >= i {
				t.Fatalf("unit %d has parent %d", i, unit.Parent)
			}
		}
	})
}
