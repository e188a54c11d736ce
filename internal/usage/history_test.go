package usage

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/tare/tare/internal/home/hometest"
	_ "github.com/tare/tare/internal/seeded"
	"github.com/tare/tare/replay/quota"
)

// newHome keeps a test away from the user's files and from the vendor's endpoint.
func newHome(t testing.TB) History {
	hometest.Use(t)
	t.Setenv(mockVariable, "no endpoint")
	return must(OpenHistory())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// show runs the status line of a terminal that has just had a reply.
func show(at time.Time, fiveHour float64, resets time.Time) string {
	return showReply(at, fiveHour, resets, at.UnixMicro())
}

func showReply(at time.Time, fiveHour float64, resets time.Time, reply int64) string {
	input := fmt.Sprintf(`{"session_id":"s","cost":{"total_cost_usd":%d},"rate_limits":{"five_hour":{"used_percentage":%g,"resets_at":%d}}}`, reply, fiveHour, resets.Unix())
	return must(StatusLine(strings.NewReader(input), at))
}

var noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

func minute(n int) time.Time { return noon.Add(time.Duration(n) * time.Minute) }

func TestIdleTerminalsChangeNothing(t *testing.T) {
	h := newHome(t)
	show(minute(0), 90, minute(10))
	showReply(minute(20), 40, minute(300), 7)
	saved := must(os.ReadFile(h.path))
	for name, line := range map[string]string{
		"a lower figure":    show(minute(25), 12, minute(300)),
		"an earlier window": show(minute(25), 90, minute(10)),
		"the same reply":    showReply(minute(25), 40, minute(300), 7),
	} {
		if line != "5h 40% (resets in 4h35m)" {
			t.Errorf("%s: %q", name, line)
		}
	}
	if now := must(os.ReadFile(h.path)); string(now) != string(saved) {
		t.Errorf("the history grew:\n%s", now)
	}
	show(minute(26), 40, minute(300))
	if got := must(h.Latest()).ReadAt(); !got.Equal(minute(26)) {
		t.Errorf("a new reply did not renew the figure: %v", got)
	}
}

func TestAFaultyResetDoesNotStick(t *testing.T) {
	newHome(t)
	show(minute(0), 99, noon.AddDate(5, 0, 0))
	if got := show(minute(1), 3, minute(61)); got != "5h 3% (resets in 1h00m)" {
		t.Error(got)
	}
}

func TestSessionsShareTheHistory(t *testing.T) {
	h := newHome(t)
	var sessions sync.WaitGroup
	for i := range 16 {
		sessions.Go(func() {
			for step := range 5 {
				show(noon, float64(16*step+i), minute(300))
			}
		})
	}
	sessions.Wait()
	_, damaged, err := readHistory(h.path)
	if got := must(h.Latest()).FiveHour.Pct; got != 79 || damaged != nil || err != nil {
		t.Errorf("got %v, %v, %v", got, damaged, err)
	}
}

func TestATornLineCostsOnlyItself(t *testing.T) {
	h := newHome(t)
	show(minute(0), 10, minute(300))
	write(t, h.path, string(must(os.ReadFile(h.path)))+`{"usage":1,"t":"2027-01`)
	show(minute(1), 11, minute(300))
	if past := must(h.Since(noon)); len(past.Readings) != 2 {
		t.Errorf("got %+v", past.Readings)
	}
}

func TestANewerHistoryIsRefused(t *testing.T) {
	h := newHome(t)
	write(t, h.path, `{"usage":2,"t":17}`+"\n")
	if _, err := h.Latest(); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}

func TestTheTailIsTheEndOfTheWhole(t *testing.T) {
	h := newHome(t)
	rapid.Check(t, func(rt *rapid.T) {
		paddings := rapid.SliceOfN(rapid.IntRange(0, 2*recentBytes), 1, 30).Draw(rt, "paddings")
		var file strings.Builder
		file.WriteString(rapid.SampledFrom([]string{"", "\ufeff"}).Draw(rt, "mark"))
		for i, padding := range paddings {
			fmt.Fprintf(&file, `{"t":%q,"five_hour":{"utilization_pct":%d},"other":%q}`+"\r\n", minute(i).Format(time.RFC3339), i, strings.Repeat("é", padding/2))
		}
		write(t, h.path, file.String())
		from := rapid.IntRange(0, len(paddings)-1).Draw(rt, "from")
		got := must(h.Since(minute(from))).Readings
		if len(got) < len(paddings)-from {
			rt.Fatalf("only %d readings", len(got))
		}
		for i, r := range slices.Backward(got) {
			if want := len(paddings) - len(got) + i; r.FiveHour.Pct != float64(want) {
				rt.Fatalf("reading %d is %v", want, r.FiveHour.Pct)
			}
		}
	})
}

func TestForecast(t *testing.T) {
	h := newHome(t)
	forecast := func(now int) *Trend { return must(h.Since(noon)).Forecast(minute(now)).FiveHour }
	show(minute(0), 70, minute(60))
	show(minute(50), 95, minute(60))
	if got := forecast(50); *got.BurnRate != 30 || *got.WillHitLimit {
		t.Errorf("full just as it resets: %+v", got)
	}
	if got := forecast(60); got != nil {
		t.Errorf("after the reset: %+v", got)
	}
	show(minute(70), 10, minute(360))
	if got := forecast(70); got.BurnRate != nil || got.WillHitLimit != nil || got.Samples != 1 || !strings.Contains(got.Note, "too short") {
		t.Errorf("one reading of the new window: %+v", got)
	}
	show(minute(100), 25, minute(360))
	show(minute(130), 40, minute(360))
	if got := forecast(130); *got.BurnRate != 30 || !got.ETA.Equal(minute(250)) || !*got.WillHitLimit || got.Samples != 3 {
		t.Errorf("got %+v", got)
	}
}

func FuzzHistory(f *testing.F) {
	f.Add(`{"usage":1,"t":"2027-01-04T11:00:00Z","five_hour":{"utilization_pct":9,"resets_at":"2027-01-04T15:00:00Z"},"mark":{"label":"a"}}
{"t":"2027-01-04T11:30:00Z","five_hour":{"utilization_pct":19,"resets_at":"2027-01-04T15:00:00Z"},"seven_day":{"utilization_pct":1},"task":{"size":"huge","started":"2027-01-04T11:00:00Z","ended":"2027-01-04T11:30:00Z","five_hour_delta_pct":10}}`)
	h := newHome(f)
	f.Fuzz(func(t *testing.T, text string) {
		write(t, h.path, text)
		past, _ := h.Since(time.Time{})
		for _, answer := range []any{quota.Replay(past.timeline()), past.Forecast(noon), past.Latest().Status(noon), must(past.advise("calibrated", "huge", noon))} {
			if _, err := json.Marshal(answer); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func FuzzReports(f *testing.F) {
	f.Add(`{"rate_limits":{"five_hour":{"used_percentage":23.5,"resets_at":1799100000},"seven_day":null}}`)
	f.Add(endpointReply)
	h := newHome(f)
	f.Fuzz(func(t *testing.T, text string) {
		write(t, h.path, "")
		if line, _ := StatusLine(strings.NewReader(text), noon); line == "" || strings.Contains(line, "\n") {
			t.Fatalf("status line %q", line)
		}
		if reading, err := parseReply(strings.NewReader(text), noon); err == nil {
			_, _ = h.save(entry{Reading: reading})
		}
		if _, damaged, _ := readHistory(h.path); damaged != nil {
			t.Fatal(damaged)
		}
	})
}
