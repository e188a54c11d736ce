package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/tare/tare/internal/seeded"
	"github.com/tare/tare/strategies/internal/layout/layouttest"
)

var render layouttest.Renderer = Render

const playwrightTree = `- generic [active] [ref=e1]:
  - navigation [ref=e2]:
    - link "Home" [ref=e3] [cursor=pointer]:
      - /url: /index.html
  - heading "Tea" [level=1] [ref=e4]
  - paragraph [ref=e5]:
    - text: Call
    - link [ref=e6] [cursor=pointer]:
      - /url: /brew
      - code [ref=e7]: brew()
    - text: ", then wait (\"long\")."
  - term [ref=e8]: "--hot"
  - definition [ref=e9]: Boils it.
  - 'textbox "It''s: name" [disabled] [ref=e10]': "007"
  - checkbox "Milk" [checked] [ref=e11]
  - generic [ref=e12] [cursor=pointer]: More
  - table [ref=e13]:
    - row "Tea Price" [ref=e14]:
      - columnheader "Tea" [ref=e15]
      - columnheader "Price" [ref=e16]
    - row "Edit 1.10" [selected] [ref=e17]:
      - cell "Edit" [ref=e18]:
        - button "Edit" [ref=e19]
      - cell "1.10" [ref=e20]
    - row [ref=e21]:
      - cell [ref=e22]
      - cell "2" [ref=e23]
  - alert [ref=e24]: Out of milk
`

const playwright = "### Page\n- Page URL: http://example.test/\n```yaml\n" + playwrightTree + "```\nDone"

func TestPlaywright(t *testing.T) {
	doc := render.Expect(t, playwright, `
L ### Page
- Page URL: http://example.test/
~ `+"```yaml"+`
! (A link or control is followed by its ref in brackets.)
~ Home [e3]
H # Tea
	Call brew() [e6], then wait ("long").
	L --hot
		Boils it.
	C textbox "It's: name" [e10 disabled value="007"]⏎checkbox "Milk" [e11 checked]⏎More [e12]
	L Tea|Price
		R button "Edit" [e19]|1.10 row [e17 selected]
		R |2
	! Out of milk
~ `+"```"+`
Done`)
	if aside := doc.Units[6].Aside; aside != "brew(): /brew" {
		t.Errorf("aside = %q", aside)
	}
}

const devTools = `## Latest page snapshot
uid=1_0 RootWebArea "Tea" url="http://example.test/"
  uid=1_1 heading "Brewing" level="1"
  uid=1_2 StaticText "Read "
  uid=1_3 link "the "best" guide" url="http://example.test/guide"
    uid=1_4 StaticText "the "best" guide"
  uid=1_5 "."
  uid=1_6 "{
"
  uid=1_7 "  "
  uid=1_8 ""hot""
  uid=1_9 ": 1"
  uid=1_10 textbox "Note" focusable focused value="two
lines"
  "12"
  "34"
Emulating: slow network`

func TestDevTools(t *testing.T) {
	render.Expect(t, devTools, `
L ## Latest page snapshot
! (A link or control is followed by its uid in brackets.)
! Page: Tea url="http://example.test/"
H # Brewing [level="1"]
	Read the "best" guide [1_3].
	C {⏎  "hot": 1⏎textbox "Note" [1_10 focusable focused value="two⏎lines"]⏎12⏎34
Emulating: slow network`)
}

func TestRefusals(t *testing.T) {
	var deep strings.Builder
	for depth := range 1000 {
		fmt.Fprintf(&deep, "%*s- generic [ref=e%d]:\n", depth, "", depth)
	}
	render.Refuses(t, "uid=1000(tea) gid=1000 \"x\"", "- see [ref=1] above", "```diff\n  - generic [ref=e1]:\n+   - text: new\n```", deep.String())
}

// Whatever the tree, each text is shown and each control keeps its ref and state.
func TestNothingToReadOrUseIsLost(t *testing.T) {
	controls := []string{"link", "button", "textbox", "combobox", "checkbox", "option"}
	roles := append([]string{"generic", "paragraph", "heading", "list", "listitem", "table", "row", "cell", "columnheader",
		"term", "definition", "navigation", "code", "img", "dialog", "superscript"}, controls...)
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		var wanted []string
		yaml, depth := rapid.Bool().Draw(t, "playwright"), 0
		for i := range rapid.IntRange(1, 40).Draw(t, "nodes") {
			role, name, ref := rapid.SampledFrom(roles).Draw(t, "role"), fmt.Sprintf("name%d.0", i), fmt.Sprintf("1_%d", i)
			if i > 0 && rapid.Bool().Draw(t, "nameless") {
				name = ""
			}
			if yaml {
				fmt.Fprintf(&text, "%*s- %s %q [disabled] [ref=%s]: text%d.0\n", 2*depth, "", role, name, ref, i)
			} else {
				fmt.Fprintf(&text, "%*suid=%s %s %q disabled\n%*s  \"text%d.0\"\n", 2*depth, "", ref, role, name, 2*depth, "", i)
			}
			if wanted = append(wanted, name, fmt.Sprintf("text%d.0", i)); slices.Contains(controls, role) {
				wanted = append(wanted, "["+ref+" disabled")
			}
			depth = rapid.IntRange(0, depth+1).Draw(t, "depth")
		}
		shown := render.Render(t, text.String()).String()
		for _, want := range wanted {
			if !strings.Contains(shown, want) {
				t.Fatalf("%q is missing from\n%s\nrendered from\n%s", want, shown, &text)
			}
		}
	})
}

func FuzzRender(f *testing.F) {
	f.Add(playwright)
	f.Add(devTools)
	f.Fuzz(func(t *testing.T, text string) { render.Render(t, text) })
}

func BenchmarkRender(b *testing.B) {
	render.Time(b, "playwright", "", playwrightTree)
	render.Time(b, "devtools", "", devTools+"\n")
	render.Time(b, "open-quotes", "uid=1_0 \"a\"\n", "\"a\n")
	render.Time(b, "quotes", "uid=1_0 link ", `" a b`)
}
