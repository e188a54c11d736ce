package values

import (
	"slices"
	"strings"
	"testing"
)

func TestIn(t *testing.T) {
	text := `See https://a.io/x?y=1, ./cmd/main.go:12 and .env (e.g. and/or 100 times in 2024). ` +
		`Ref e436, 1_404, d775a46; cost_total, parseURL\nat 15:04:05 for $7,043,545. Well-known 1.5x.`
	want := strings.Fields("https://a.io/x?y=1 ./cmd/main.go .env e436 1_404 d775a46 cost_total parseURL 15:04:05 7,043,545 1.5x")
	var got []string
	for value := range In(text) {
		got = append(got, value)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFinderTakesWholeValuesOnce(t *testing.T) {
	f := NewFinder([]string{"e43", "125", "a.go", "ws: 8080,", "冬瓜", "d775a46", "row_1"})
	for _, step := range []struct {
		text string
		want []string
	}{
		{"e436 0.125 125.5 data.go news: 8080,", nil},
		{"[e43] 125.0 x/a.go ws: 8080, 切冬瓜片", []string{"e43", "125", "a.go", "ws: 8080,", "冬瓜"}},
		{`e43 d775a46` + strings.Repeat("0", 33) + ` "x\nrow_1"`, []string{"d775a46", "row_1"}},
	} {
		if got := f.Take(step.text); !slices.Equal(got, step.want) {
			t.Errorf("in %q: got %q, want %q", step.text, got, step.want)
		}
	}
}

func FuzzValues(f *testing.F) {
	f.Add("see https://a.io/x, `./b.go:12` 1,024\\n中")
	f.Fuzz(func(t *testing.T, text string) {
		all := slices.Collect(Between(text, "`", "`"))
		for value := range In(text) {
			all = append(all, value)
		}
		for _, value := range NewFinder(all).Take(text) {
			if !strings.Contains(text, value) {
				t.Fatalf("%q is not in %q", value, text)
			}
		}
	})
}
