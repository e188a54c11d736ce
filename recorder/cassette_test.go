package recorder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"github.com/tare/tare/internal/jsontree"
	_ "github.com/tare/tare/internal/seeded"
	"github.com/tare/tare/recorder/redact"
)

const header = `{"cassette":1,"session":"s"}` + "\n"

var endings = []string{".jsonl", ".jsonl.gz", ".jsonl.zst"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeCall(t testing.TB, w *Writer, id int, text string) {
	err := errors.Join(
		w.Write(Line{Server: "s", From: FromClient, Msg: fmt.Appendf(nil, `{"id":%d,"method":"tools/call","params":{"name":%s}}`, id, jsontree.Quote(text))}),
		w.Write(Line{Server: "s", From: FromServer, Msg: fmt.Appendf(nil, `{"id":%d,"result":{"content":[{"type":"text","text":%s}]}}`, id, jsontree.Quote(text))}))
	if err != nil {
		t.Error(err)
	}
}

func parse(name string, data []byte) (*Session, error) {
	lines, err := NewScanner(name, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	r, err := NewReader(lines)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.Session()
}

func TestMessagesStayAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		msg := `{"id":9007199254740993, "b":1.10,"a":"\ud800\/","a":` + string(jsontree.Quote(rapid.String().Draw(t, "text"))) + "}"
		data := must(AppendLine([]byte(header), Line{From: FromServer, Msg: jsontext.Value(strings.Replace(msg, " ", "\r\n ", 1))}, redact.Redactor{}))
		if line := must(must(NewReader(must(NewScanner("c", bytes.NewReader(data))))).Next()); string(line.Msg) != msg {
			t.Fatalf("got %s, want %s", line.Msg, msg)
		}
	})
}

func TestRecordersShareAFile(t *testing.T) {
	const recorders, calls = 4, 25
	for _, ending := range endings {
		path := filepath.Join(t.TempDir(), "new", "c"+ending)
		var group sync.WaitGroup
		for r := range recorders {
			group.Go(func() {
				w := must(Create(path, Header{}, redact.Redactor{}))
				t.Cleanup(func() { w.Close() }) // what was written must be readable before that
				for id := range calls {
					writeCall(t, w, id, fmt.Sprint(r, id))
				}
			})
		}
		group.Wait()
		s := must(ReadSession(path))
		crossed := slices.ContainsFunc(s.Calls, func(c *Call) bool { return c.Tool.Name != c.Result.Text() })
		if s.Name != "c" || len(s.Calls) != recorders*calls || crossed || len(s.Warnings) > 0 {
			t.Errorf("%s: session %q, %d calls, crossed %t, warnings %v", ending, s.Name, len(s.Calls), crossed, s.Warnings)
		}
	}
}

func TestCutAnywhereInTheLastLine(t *testing.T) {
	for _, ending := range endings {
		path := filepath.Join(t.TempDir(), "c"+ending)
		w := must(Create(path, Header{}, redact.Redactor{}))
		writeCall(t, w, 1, "kept")
		before := len(must(os.ReadFile(path)))
		if err := errors.Join(w.Write(Line{From: FromAgent, Text: "é\n\x01", Quota: &Quota{UsedPercent: 1.5}}), w.Close()); err != nil {
			t.Fatal(err)
		}
		data := must(os.ReadFile(path))
		for size := before + 1; size < len(data)-1; size++ {
			s, err := parse("c"+ending, data[:size])
			if err != nil || len(s.Calls) != 1 || len(s.Warnings) != 1 || !errors.Is(s.Warnings[0], ErrTorn) {
				t.Fatalf("%s cut at %d of %d: %v, %+v", ending, size, len(data), err, s)
			}
		}
	}
}

func TestRecordingAfterATornLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "c.jsonl")
	if err := os.WriteFile(path, []byte(header+`{"from":"user","te`), 0o600); err != nil {
		t.Fatal(err)
	}
	w := must(Create(path, Header{}, redact.Redactor{}))
	defer w.Close()
	writeCall(t, w, 1, "after")
	if s := must(ReadSession(path)); len(s.Calls) != 1 || len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0].Error(), "c.jsonl:2:") {
		t.Errorf("%d calls, warnings %v", len(s.Calls), s.Warnings)
	}
}

func TestOtherFilesAreNotWrittenTo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.jsonl")
	if err := os.WriteFile(path, []byte("my notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Create(path, Header{}, redact.Redactor{}); !errors.Is(err, ErrNotCassette) || string(must(os.ReadFile(path))) != "my notes" {
		t.Errorf("got %v", err)
	}
}

func TestDamageNamesItsPlace(t *testing.T) {
	const good = `{"from":"user","text":"hi"}` + "\n"
	for data, want := range map[string]string{
		"":                               "c:1: not a cassette",
		good:                             "c:1: not a cassette",
		`{"cassette":2}`:                 "c:1: cassette format 2 is newer",
		header + `{"cassette":2}`:        "c:2: cassette format 2 is newer",
		header + "{\"from\":\n" + good:   "c:2: invalid JSON",
		header + good + "\nnonsense":     "c:4: invalid JSON",
		header + "[]":                    "c:2: not a JSON object",
		header + `{"from":"server"}`:     `c:2: a line from the server has no "msg"`,
		header + `{"from":"user","t":5}`: `c:2: "t" has the wrong type`,
		header + `{"msg":` + strings.Repeat("[", 1e5): "c:2: invalid JSON",
	} {
		if _, err := parse("c", []byte(data)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60q: got %.200v, want %s", data, err, want)
		}
	}
}

func TestUnknownKindsAndEditorsHabits(t *testing.T) {
	data := "\ufeff" + strings.ReplaceAll(header+"\n"+`{"from":"moon","text":7}`+"\n{}\n"+`{"from":"user","text":"hi","mood":1}`, "\n", " \r\n")
	if s := must(parse("c", []byte(data))); len(s.Events) != 1 || s.Events[0].Text != "hi" || len(s.Warnings) > 0 {
		t.Errorf("got %+v", s)
	}
}

// repeated is an endless stream.
type repeated struct {
	unit []byte
	at   int
}

func (r *repeated) Read(p []byte) (int, error) {
	n := copy(p, r.unit[r.at:])
	r.at = (r.at + n) % len(r.unit)
	return n, nil
}

func TestEndlessFilesAreRefused(t *testing.T) {
	for unit, want := range map[string]error{"x": errLongLine, strings.Repeat(" ", 1<<15) + "\n": errExpands} {
		frame := must(zstd.NewWriter(nil)).EncodeAll(bytes.Repeat([]byte(unit), 1<<20/len(unit)), nil)
		if _, err := must(NewScanner("c.zst", &repeated{unit: frame})).Next(); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

const traffic = header + `{"server":"a","from":"client","msg":{"id":1,"method":"initialize","params":{"clientInfo":{"name":"codex"}}}}
{"server":"a","from":"client","msg":{"id":2,"method":"tools/list"}}
{"server":"a","from":"server","msg":{"id":2,"result":{"tools":[{"name":"x","description":"X"}],"nextCursor":""}}}
{"server":"a","from":"client","msg":{"id":3,"method":"tools/list","params":{"cursor":""}}}
{"server":"a","from":"server","msg":{"id":3,"result":{"tools":[{"name":"y"}]}}}
{"server":"a","from":"client","msg":[{"id":4,"method":"tools/call","params":{"name":"x"}},{"id":"4","method":"tools/call","params":{"name":"y"}}]}
{"server":"b","from":"client","msg":{"id":4,"method":"tools/call","params":{"name":"refused"}}}
{"server":"a","from":"server","msg":{"id":4,"method":"sampling/createMessage"}}
{"server":"a","from":"client","msg":{"id":4,"result":{"content":[]}}}
{"server":"b","from":"server","msg":{"id":4,"error":{"code":-32602}}}
{"server":"a","from":"server","msg":{"id":"4","result":{"content":[{"type":"text","text":"y"}]}}}
{"server":"a","from":"server","msg":{"id":4,"result":{"content":[{"type":"text","text":"x"}]}}}
{"server":"a","from":"client","msg":{"id":5,"method":"tools/call","params":{"name":"asks"}}}
{"server":"a","from":"server","msg":{"id":5,"result":{"resultType":"input_required"}}}
{"server":"a","from":"client","msg":{"id":6,"method":"tools/call","params":{"name":"slow"}}}
{"server":"a","from":"server","msg":{"id":6,"result":{"task":{"taskId":"t"}}}}
{"server":"a","from":"client","msg":{"id":7,"method":"tasks/result","params":{"taskId":"t"}}}
{"server":"a","from":"server","msg":{"id":7,"result":{"content":[{"type":"text","text":"slow"}]}}}
`

func TestPairing(t *testing.T) {
	s := must(parse("c", []byte(traffic)))
	var got []string
	for _, call := range s.Calls {
		got = append(got, fmt.Sprint(call.ID, call.Tool.Name, call.Tool.Description, "=", call.Result.Text(), "@", call.Line))
	}
	if want := []string{`"4"y=y@12`, "4xX=x@13", "6slow=slow@19"}; !slices.Equal(got, want) {
		t.Errorf("calls are %q, want %q", got, want)
	}
	if s.Client != "codex" || s.Events[0].Kind != ToolsListed || len(s.Events[0].Tools) != 2 {
		t.Errorf("client %q, first event %+v", s.Client, s.Events[0])
	}
}

func TestFind(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.jsonl", "a.needs.jsonl", "notes.md", "sub/b.jsonl.zst"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	want := []File{{"a.jsonl", 0, true}, {filepath.Join("sub", "b.jsonl.zst"), 0, false}}
	if got := must(Find("a.jsonl", "a.needs.jsonl", ".")); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzCassette(f *testing.F) {
	f.Add([]byte(traffic))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, err := parse("c", data)
		if _, placed := errors.AsType[*PlaceError](err); err != nil && !placed || errors.Is(err, io.EOF) {
			t.Fatalf("an error with no place: %v", err)
		}
	})
}
