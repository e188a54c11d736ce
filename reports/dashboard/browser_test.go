//go:build peers

package dashboard

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tare/tare/internal/store"
)

const markup = `<img src=x onerror="document.title='ran'"></pre></script><b>bold</b>`

func TestInChromium(t *testing.T) {
	s := start(t)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithAllocatorOptions(chromedp.NoSandbox))
	defer closeTab()
	do := func(steps ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		must(t, chromedp.Do(ctx, steps...))
	}
	eventually := func(condition string, args ...any) {
		t.Helper()
		condition = fmt.Sprintf(condition, args...)
		for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(50 * time.Millisecond) {
			holds, err := chromedp.Run(ctx, chromedp.Evaluate[bool](condition))
			if must(t, err); holds {
				return
			}
			if time.Now().After(deadline) {
				t.Fatalf("never true: %s", condition)
			}
		}
	}
	shows := func(id, text string) {
		t.Helper()
		eventually(`document.getElementById(%q).checkVisibility() && document.getElementById(%[1]q).textContent.includes(%q)`, id, text)
	}

	do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(s.Link()))
	shows("empty", "tare install")
	shows("usage", "unknown")

	// Calls and readings arrive while the page is open.
	now := time.Now()
	must(t, s.sources.Ledger.Book(
		callAt(now.AddDate(0, 0, -3), "older", &store.View{Original: "an older original", Shown: "less"}),
		callAt(now, markup, &store.View{Arguments: markup, Original: markup, Shown: markup}),
		store.Entry{At: now, Kind: store.Expansion, Server: "web", Tool: markup, Shown: 1000},
	))
	reading := func(age time.Duration, pct int) string {
		return fmt.Sprintf(`{"usage":1,"t":%q,"five_hour":{"utilization_pct":%d,"resets_at":%q}}`+"\n",
			now.Add(-age).Format(time.RFC3339), pct, now.Add(3*time.Hour).Format(time.RFC3339))
	}
	must(t, os.WriteFile(filepath.Join(os.Getenv("TARE_HOME"), "usage_history.jsonl"), []byte(reading(time.Hour, 20)+reading(0, 60)), 0o600))
	shows("all", "300 tokens")
	shows("today", "-600 tokens")
	shows("usage", "40 points an hour: full by")
	shows("fix", "strategy: raw")
	eventually(`!document.getElementById("empty").checkVisibility() && document.querySelectorAll("#timeline polyline").length == 2`)

	for _, id := range []string{"original", "shown", "call-name", "call-note", "tools", "recent", "losers"} {
		shows(id, markup)
	}
	eventually(`!document.querySelector("main img, main b") && document.title == "tare dashboard"`)
	eventually(`performance.getEntriesByType("resource").every(r => r.name.startsWith(location.origin))`)

	// The keyboard alone changes the period and picks a call, and a refresh keeps its place.
	do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.ArrowRight))
	eventually(`!document.getElementById("tools").textContent.includes("older")`)
	for range 4 {
		do(chromedp.KeyEvent(kb.Tab))
	}
	do(chromedp.KeyEvent(kb.ArrowDown))
	shows("original", "an older original")
	must(t, s.sources.Ledger.Book(callAt(now, "newer", &store.View{Shown: "newer"})))
	shows("recent", "newer")
	shows("original", "an older original")
	eventually(`document.activeElement.parentElement.textContent.includes("older")`)

	do(chromedp.EmulateViewport(340, 700))
	eventually(`innerWidth == 340 && document.documentElement.scrollWidth <= innerWidth`)

	for scheme, ink := range map[string]string{"dark": "rgb(240, 246, 252)", "light": "rgb(31, 35, 40)"} {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia,
			emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		must(t, err)
		eventually(`getComputedStyle(document.body).color == %q`, ink)
	}
}
