//go:build peers

package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var screenshot = flag.String("screenshot", "", "save the dashboard's picture to this `file`")

// The bundled corpus goes through the mock and the live proxy, where replay's
// reader asks every labelled question and expands what it must.
func TestDashboardOverRealTraffic(t *testing.T) {
	home := t.TempDir()
	proxy := fmt.Sprintf(`live=TARE_HOME=%q tare proxy --name "$TARE_SERVER" --`, home)
	if output, err := tareIn(t, home, "replay", "--demo", "--looking-for", "--peer", proxy).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithAllocatorOptions(chromedp.NoSandbox))
	defer closeTab()
	err := chromedp.Do(ctx, chromedp.EmulateViewport(1280, 1138, chromedp.EmulateScale(1.5)), chromedp.Navigate(startDashboard(t, home).String()))
	if err != nil {
		t.Fatal(err)
	}
	// Once there is a saving, pick the recent call that saved most.
	_, err = chromedp.Run(ctx, chromedp.Poll[bool](`(() => {
		if (!document.querySelector("#all .figure:not(.loss)")) return false;
		const saved = (call) => Number(call.lastChild.textContent.replaceAll(",", ""));
		const best = [...document.querySelectorAll("#recent label")].reduce((a, b) => saved(b) > saved(a) ? b : a);
		best.click();
		return document.getElementById("call-name").textContent == best.title && document.getElementById("original").textContent != "";
	})()`))
	if err != nil {
		t.Fatalf("the page never showed a saving and a call's text: %v", err)
	}
	picture, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(cmp.Or(*screenshot, filepath.Join(home, "dashboard.png")), picture, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}
