package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// A format is a kind of result: units between a head and a tail.
type format struct {
	name                  string
	head, separator, tail string
	unit                  func(r *rand.Rand, i int) string
}

var (
	jsonRows = format{"JSON", "[\n", ",\n", "\n]", jsonUnit}
	logLines = format{"log", "", "\n", "\n", logUnit}
	html     = format{"HTML", "<!DOCTYPE html>\n<html><body>\n", "", "</body></html>\n", cutAt("<h3", "doc/*.html")}
	code     = format{"code", "package main\n", "", "", cutAt("\n\nfunc ", "src/net/*/[a-s]*.go", "src/go/*/*.go")}
	prose    = format{"prose", "", "", "", cutAt("\n\n", "src/testdata/Isaac.Newton-Opticks.txt")}

	formats = []format{
		jsonRows, html, code, prose, logLines,
		{"Markdown", "# Notes\n", "", "", cutAt("\n#", "doc/*.md", "src/*/*.md", "src/cmd/*/*.md")},
		{"CSV", "id,date,owner,item,quantity,price\n", "\n", "\n", csvUnit},
		{"snapshot", "### Page\n- Page URL: https://example.com/\n### Snapshot\n```yaml\n- main [ref=e1]:\n", "\n", "\n```", snapshotUnit},
	}
)

// text returns a little over size bytes, which differ from seed to seed.
func (f format) text(size, seed int) string {
	r := rand.New(rand.NewPCG(uint64(seed), uint64(size)))
	var text strings.Builder
	text.WriteString(f.head)
	first := r.IntN(100_000)
	text.WriteString(f.unit(r, first))
	for i := first + 1; text.Len() < size; i++ {
		text.WriteString(f.separator + f.unit(r, i))
	}
	return text.String() + f.tail
}

var goroot = sync.OnceValue(func() string {
	return strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output())))
})

// goFiles returns the text of files that come with Go.
func goFiles(globs ...string) string {
	var text strings.Builder
	for _, glob := range globs {
		for _, path := range must(filepath.Glob(filepath.Join(goroot(), glob))) {
			text.Write(must(os.ReadFile(path)))
		}
	}
	return text.String()
}

// cutAt makes units of Go's own files, each starting at a mark. They come in
// order, and start over at the end.
func cutAt(mark string, globs ...string) func(*rand.Rand, int) string {
	parts := sync.OnceValue(func() []string { return strings.Split(goFiles(globs...), mark)[1:] })
	return func(_ *rand.Rand, i int) string { return mark + parts()[i%len(parts())] }
}

var book = sync.OnceValue(func() []string {
	return strings.FieldsFunc(prose.text(500_000, 0), func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' })
})

// phrase returns n words that follow each other in the book.
func phrase(r *rand.Rand, n int) string {
	return strings.Join(book()[r.IntN(len(book())-n):][:n], " ")
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func moment(i int) time.Time { return time.Unix(1_790_000_000+7*int64(i), 0).UTC() }

func jsonUnit(r *rand.Rand, i int) string {
	owner := r.IntN(40)
	return fmt.Sprintf(`  {"id": %d, "sha": "%016x", "url": "https://api.example.com/v2/tickets/%[1]d", "title": %[3]q, "state": %q, `+
		`"owner": {"id": %d, "login": "user%[5]d", "admin": false}, "labels": [%q, %q], "score": %.2f, "created_at": %q, "closed_at": null, "body": %q}`,
		i, r.Uint64(), phrase(r, 6), pick(r, "open", "open", "closed"), owner, phrase(r, 1), phrase(r, 1), r.Float64()*100,
		moment(i).Format(time.RFC3339), phrase(r, r.IntN(40)))
}

func logUnit(r *rand.Rand, i int) string {
	at := moment(i).Format(time.RFC3339)
	switch n := r.IntN(100); {
	case n == 0:
		return fmt.Sprintf("%s ERROR worker-%d failed: %s", at, r.IntN(8), phrase(r, 8))
	case n < 20:
		return fmt.Sprintf("%s DEBUG cache %s key=%s:%d", at, pick(r, "hit", "miss", "evict"), phrase(r, 1), r.IntN(9999))
	}
	return fmt.Sprintf("%s INFO %s /v2/%s/%d status=%s took=%dms trace=%08x", at, pick(r, "GET", "GET", "POST"),
		pick(r, "tickets", "users", "files"), r.IntN(99999), pick(r, "200", "200", "200", "404"), r.IntN(900), r.Uint32())
}

func csvUnit(r *rand.Rand, i int) string {
	return fmt.Sprintf("%d,%s,user%d,%s,%d,%.2f", i, moment(i).Format(time.DateOnly), r.IntN(40), phrase(r, 3), r.IntN(50), r.Float64()*500)
}

func snapshotUnit(r *rand.Rand, i int) string {
	return fmt.Sprintf(`  - generic [ref=e%d0]:
    - heading %q [level=3] [ref=e%[1]d1]
    - paragraph [ref=e%[1]d2]:
      - text: %[3]s
      - link %q [ref=e%[1]d3] [cursor=pointer]:
        - /url: /posts/%[1]d
    - button "Reply" [ref=e%[1]d4]`, i, phrase(r, 4), phrase(r, 5+r.IntN(30)), phrase(r, 2))
}
