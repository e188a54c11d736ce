package strategies_test

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/strategies"
)

// texts are results of every format, whole, mixed and cut off.
var texts = rapid.Custom(func(t *rapid.T) string {
	word := rapid.SampledFrom([]string{"alpha", "北京", "😀", "naïve", "1.10", "a,b", `"q"`, "ERROR", "<b>", "\r", "\t", "# h", "{", ""})
	piece := rapid.Custom(func(t *rapid.T) string {
		n, w := rapid.IntRange(1, 250).Draw(t, "n"), word.Draw(t, "word")
		each := func(format string) string {
			return repeat(n, "\n", func(i int) string { return fmt.Sprintf(format, i, w) })
		}
		return rapid.SampledFrom([]string{
			orders(n), program(n), strings.Repeat(w, n*20), "id,name\n" + each("%d,%s"),
			"<html><body>" + each("<p>Paragraph %d says %s.</p>") + "</body></html>",
			each("## Part %d\n\nSome *%s* and a [link](https://example.com/a)."),
			each("12:00:00 INFO request %d served %s"), each(`{"n":%d,"word":%q}`),
			"diff --git a/x b/x\n@@ -1 +1 @@\n" + each("+line %d %s"), each(`- link "Item %d %s" [ref=e1]`),
		}).Draw(t, "format")
	})
	text := strings.Join(rapid.SliceOfN(piece, 1, 2).Draw(t, "pieces"), "\n")
	if rapid.IntRange(0, 4).Draw(t, "cut") == 0 {
		text = strings.ToValidUTF8(text[:len(text)*2/3], "")
	}
	return text
})

// keepsPromises checks what holds for any text under any strategy but truncate.
func keepsPromises(t failer, name string, c strategies.Call, text string) {
	s := saver(t, name)
	shaped := s.ShapeResult(c, strategies.TextResult(text))
	shown := shaped.Result.Text()
	if shaped.Err != nil {
		t.Fatalf("%v", shaped.Err)
	}
	saved := 0
	for _, saving := range shaped.Savings {
		saved += saving.Tokens
	}
	if before, after := count(text), count(shown); after > before || saved != before-after {
		t.Fatalf("%d tokens became %d, booked as saving %d", before, after, saved)
	}
	if !utf8.ValidString(shown) {
		t.Fatalf("a character was cut")
	}
	if again := shapeText(t, name, c, text); again != shown {
		t.Fatalf("a second process gave other bytes")
	}
	if shaped.Handle == "" {
		if shaped.Changed && (name == "compact" || name == "default") {
			t.Fatalf("changed with no handle:\n%s", shown)
		}
		return
	}
	if !strings.HasSuffix(shown, fmt.Sprintf("Original intact: expand_content handle=%q]", shaped.Handle)) {
		t.Fatalf("no last line in:\n%s", shown)
	}
	if got := strings.Join(allPages(t, s, shaped.Handle, `"raw":true`), ""); got != text {
		t.Fatalf("the raw pages are not the original")
	}
	for _, page := range append(allPages(t, s, shaped.Handle), expand(s, shaped.Handle, `"query":"alpha 7 北京"`).Text()) {
		if len(page) > 50_000 || !utf8.ValidString(page) || strings.Contains(page, "That failed") {
			t.Fatalf("a bad page of %d bytes: %.200s", len(page), page)
		}
	}
}

func TestEveryStrategyKeepsThePromises(t *testing.T) {
	for _, name := range strategies.Names() {
		if name == "truncate" {
			continue
		}
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			c := query
			c.LookingFor = rapid.SampledFrom([]string{"", "alpha 12"}).Draw(t, "looking for")
			keepsPromises(t, name, c, texts.Draw(t, "text"))
		}))
	}
}

func FuzzDefault(f *testing.F) {
	for _, seed := range []string{orders(9), program(3), "a,b\n1,2\n", "12:00:00 ERROR x\n  at y\n", "<p>a</p><ul><li>b", "# a\n\n|a|b|\n|-|-|\n|1|2|\n", "@@ -1 +1 @@\n-a\n+b\n"} {
		f.Add(seed, "alpha", uint8(30))
	}
	f.Fuzz(func(t *testing.T, text, wanted string, times uint8) {
		c := query
		c.LookingFor = wanted
		keepsPromises(t, "{strategy: default, threshold: 160}", c, strings.Repeat(strings.ToValidUTF8(text, ""), 1+int(times%40)))
	})
}

func TestAFileIsShownByteForByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		name := rapid.SampledFrom([]string{"minify", "smart_json_compression", "html_to_text", "markdown_to_text", "text_compression", "compact", "default"}).Draw(t, "strategy")
		if shown := shapeText(t, name, fileRead, text); shown != text && (name != "default" || count(text) <= 8000) {
			t.Fatalf("the file changed:\n%s", shown)
		}
	})
}

func TestManySmallFilesAreShownWhole(t *testing.T) {
	file := `{"type":"resource","resource":{"uri":"file:///a.go","text":` + string(jsontree.Quote(program(10))) + `}}`
	result := parse(t, `{"content":[`+repeat(20, ",", func(int) string { return file })+`]}`)
	if shaped := saver(t, "default").ShapeResult(query, result); shaped.Changed || count(result.Text()) < 4000 {
		t.Errorf("files of %d tokens became:\n%s", count(result.Text()), shaped.Result.Text())
	}
}

var (
	rangeMarker = regexp.MustCompile(`^\[(part of )?lines? (\d+)(?:-(\d+))?(?::.*)?\]$`)
	leftOut     = regexp.MustCompile(`^\[Left out: (\d+) of (\d+) lines\. `)
)

func TestAnExcerptOfAFileIsItsLinesUnderTrueMarkers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, c := texts.Draw(t, "text"), fileRead
		c.LookingFor = "alpha " + strconv.Itoa(rapid.IntRange(0, 250).Draw(t, "wanted"))
		shaped := saver(t, "default").ShapeResult(c, strategies.TextResult(text))
		if !shaped.Changed {
			return
		}
		original := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		shown := strings.Split(shaped.Result.Blocks[0].Text, "\n")
		if strings.HasPrefix(shown[0], "[outline: ") {
			shown = shown[1:]
		}
		whole := map[int]bool{}
		for len(shown) > 0 && strings.Join(shown, "") != "" {
			marker := rangeMarker.FindStringSubmatch(shown[0])
			if marker == nil {
				t.Fatalf("%q stands under no marker", shown[0])
			}
			from, _ := strconv.Atoi(marker[2])
			to, _ := strconv.Atoi(marker[3])
			for shown = shown[1:]; from <= max(to, from) && len(shown) > 0; from++ {
				if line := original[from-1]; line == shown[0] {
					whole[from] = true
				} else if marker[1] == "" || !strings.Contains(line, shown[0]) {
					t.Fatalf("line %d is %q, shown as %q", from, line, shown[0])
				}
				if shown = shown[1:]; from >= to {
					break
				}
			}
		}
		if strings.Contains(shaped.Result.Blocks[1].Text, fmt.Sprintf(" of %d characters. ", utf8.RuneCountInString(text))) {
			return
		}
		want := []string{strconv.Itoa(len(original) - len(whole)), strconv.Itoa(len(original))}
		if got := leftOut.FindStringSubmatch(shaped.Result.Blocks[1].Text); got == nil || got[1] != want[0] || got[2] != want[1] {
			t.Fatalf("%s, want %s", shaped.Result.Blocks[1].Text, strings.Join(want, " of "))
		}
	})
}

func TestOnlyTextIsTouched(t *testing.T) {
	const image = `{"type":"image","data":"aGk=","mimeType":"image/png"}`
	const link = `{"type":"resource_link","uri":"file:///a","name":"a"}`
	result := parse(t, `{"content":[`+image+`,{"type":"text","text":`+string(jsontree.Quote(orders(400)))+
		`,"annotations":{"priority":0.10}},`+link+`],"isError":true,"_meta":{"id":9007199254740993},"vendor":1.10}`)
	for _, name := range strategies.Names()[1:] {
		wantAll(t, string(saver(t, name).ShapeResult(query, result).Result.JSON()),
			image, link, `"annotations":{"priority":0.10}`, `"isError":true,"_meta":{"id":9007199254740993},"vendor":1.10}`)
	}
}

type brokenStore struct{ strategies.Store }

func (brokenStore) Put(string, strategies.Original) error { return errors.New("disk full") }

type brokenCounter struct{}

func (brokenCounter) Count(string) int { panic("broken") }

func TestAFaultLetsTheOriginalThroughButNoCredential(t *testing.T) {
	const secret = "ghp_0123456789abcdefghijABCDEFGHIJ012345"
	text, on := orders(400)+"\n"+secret, true
	for _, env := range []strategies.Env{{Counter: tokens.Counter{}, Store: brokenStore{}}, {Counter: brokenCounter{}}} {
		plain, _ := strategies.New(strategies.Policy{}, env)
		if shaped := plain.ShapeResult(query, strategies.TextResult(text)); shaped.Err == nil || shaped.Changed || shaped.Result.Text() != text {
			t.Errorf("got error %v and changed = %t", shaped.Err, shaped.Changed)
		}
		redacting, _ := strategies.New(strategies.Policy{Rule: strategies.Rule{Redact: &on}}, env)
		if shaped := redacting.ShapeResult(query, strategies.TextResult(text)); !shaped.Changed || strings.Contains(shaped.Result.Text(), secret) {
			t.Errorf("the credential got through")
		}
	}
}

func TestRedactionComesBeforeStoring(t *testing.T) {
	const secret = "ghp_0123456789abcdefghijABCDEFGHIJ012345"
	result := strategies.TextResult(orders(400) + "\n" + secret)
	result.Structured = []byte(`{"note":"` + secret + `","max_tokens":12}`)
	s := saver(t, "redact: true")
	raw := strings.Join(allPages(t, s, s.ShapeResult(query, result).Handle, `"raw":true`), "")
	if wantAll(t, raw, `"max_tokens":12`); strings.Contains(raw, secret) {
		t.Error("the store holds the credential")
	}
}

func TestAResultThatWouldGoToAFileGetsASmallView(t *testing.T) {
	text := orders(700) // over the host's limit, and under it once compact
	for host, small := range map[strategies.Host]bool{strategies.ClaudeCode: true, strategies.TextHost: false} {
		shown := underHost(t, "compact", host).ShapeResult(query, strategies.TextResult(text)).Result.Text()
		if count(shown) < 1000 != small {
			t.Errorf("under %s compact shows %d tokens", host, count(shown))
		}
	}
}
