package jsontree

import (
	"errors"
	"strings"
	"testing"
)

func TestEditsLeaveTheRestAsWritten(t *testing.T) {
	object, err := ParseObject([]byte(`{"z": 1.10, "id": 9007199254740993, "a": {"b": "\u00e9"}}`))
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"z":1.10,"id":"x","a":{"b": "\u00e9"},"new":"y"}`
	if got := string(object.With("id", Quote("x")).With("new", Quote("y")).JSON()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if id, b := string(object.Get("id")), object.Text("a", "b"); id != "9007199254740993" || b != "é" {
		t.Errorf("the object now has %s and %s", id, b)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	nest := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	if _, err := Parse(nest(MaxDepth)); err != nil {
		t.Error(err)
	}
	if _, err := Parse(nest(MaxDepth + 1)); !errors.Is(err, ErrTooDeep) {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"a": [1.10, "é\n", null, {}], "a": true}`)
	f.Fuzz(func(t *testing.T, text string) {
		if node, err := Parse(text); err == nil && node.String() != Compact([]byte(text)) {
			t.Fatalf("%s became %s", text, node.String())
		}
		if object, err := ParseObject([]byte(text)); err == nil && Compact(object.JSON()) != Compact([]byte(text)) {
			t.Fatalf("%s became %s", text, object.JSON())
		}
	})
}
