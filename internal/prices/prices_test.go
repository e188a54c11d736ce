package prices

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheLongestKeyWins(t *testing.T) {
	table := Builtin()
	for model, key := range map[string]string{
		"claude-opus-4-1-20250805":          "claude-opus-4-1",
		"claude-opus-4-10":                  "claude-opus-4",
		"us.anthropic.Claude-Opus-5.5-v1:0": "claude-opus-5-5",
		"claude-sonnet-5[1m]":               "claude-sonnet-5",
		"some-other-model":                  "",
	} {
		price, known := table.For(model)
		if got := table.match(model); got != key || known != (key != "") || price.Output == 0 {
			t.Errorf("%s: got %q, %v, %v", model, got, price, known)
		}
	}
}

func TestOverrides(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TARE_HOME", dir)
	load := func(text string) (Table, error) {
		if err := os.WriteFile(filepath.Join(dir, "prices.yaml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return Load("")
	}
	table, err := load("\uFEFFdate: 2030-01-01\r\nmodels:\r\n  mine: {input: 1, cache_write: 2, cache_read: 0.5, output: 4}\r\n")
	own, _ := table.For("mine")
	if _, kept := table.For("claude-haiku-4-5"); err != nil || !kept || table.Date != "2030-01-01" || own.Carry(1e6, 2) != 3 {
		t.Errorf("got %+v, %v", table, err)
	}
	for text, want := range map[string]string{
		"version: 2\nnew: key":     "version 2 is newer",
		"models:\n  m: {inpt: 1}":  "line 2",
		"models:\n  m: {input: 1}": `model "m" needs`,
		"default: nothing-like-it": "has no price",
		"date: a\n---\ndate: b\n":  "one YAML document",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Load(filepath.Join(dir, "absent.yaml")); err == nil {
		t.Error("a named file that is missing was passed over")
	}
}
