package strategies_test

import (
	"strings"
	"testing"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies"
)

func both(text, structured string) strategies.Result {
	result := strategies.TextResult(text)
	result.Structured = []byte(structured)
	return result
}

func TestTheSavingReachesEveryHost(t *testing.T) {
	rows := `{"rows":` + orders(300) + `}`
	for _, name := range []string{"text", "claude-code", "codex", "vscode", "openclaw"} {
		host, _ := strategies.HostNamed(name)
		for _, strategy := range []string{"compact", "default"} {
			original := both(rows, rows)
			shaped := underHost(t, strategy, host).ShapeResult(query, original).Result
			if shaped.Structured != nil || count(host.Shows(shaped))*10 > count(host.Shows(original))*8 {
				t.Errorf("%s under %s: %d tokens became %d", strategy, name, count(host.Shows(original)), count(host.Shows(shaped)))
			}
		}
	}
}

func TestFoldingLosesNoData(t *testing.T) {
	s := saver(t, "compact")
	shaped := s.ShapeResult(query, both(orders(300), `{"rows":`+orders(300)+`,"cursor":"c-42","more":true}`))
	wantAll(t, shaped.Result.Text(), "c-42", "more", "Tromsø")
	if strings.Count(shaped.Result.Text(), "Tromsø") != 1 {
		t.Error("the rows are shown twice")
	}
	wantAll(t, strings.Join(allPages(t, s, shaped.Handle, `"raw":true`), ""), orders(300), `{"cursor":"c-42","more":true}`)
}

func TestAFileLosesItsEscapedCopyWhereThatIsWhatTheModelSees(t *testing.T) {
	text := program(40)
	shaped := underHost(t, "default", strategies.ClaudeCode).ShapeResult(fileRead, both(text, `{"content":`+string(jsontree.Quote(text))+`}`))
	if shaped.Result.Text() != text || shaped.Result.Structured != nil {
		t.Errorf("got %.300s", shaped.Result.JSON())
	}
}

func TestWhoKeepsStructuredContent(t *testing.T) {
	plain := strategies.Tool{Name: "plain", InputSchema: []byte(`{"type":"object"}`), OutputSchema: []byte(`{"type":"object"}`)}
	widget := plain
	widget.Meta = []byte(`{"ui":{"resourceUri":"ui://chart"}}`)
	rows := `{"rows":` + orders(300) + `}`
	for _, test := range []struct {
		policy string
		tool   strategies.Tool
		keeps  bool
	}{
		{"default", plain, false}, {"compact", plain, false}, {"default", widget, true},
		{"structured_content: keep", plain, true}, {"smart_json_compression", plain, true}, {"preview", plain, true},
	} {
		s := saver(t, test.policy)
		listed, _ := s.ShapeTools("s", []strategies.Tool{test.tool})
		shaped := s.ShapeResult(strategies.Call{Server: "s", Tool: test.tool}, both(rows, rows))
		if (listed[0].OutputSchema != nil) != test.keeps || (shaped.Result.Structured != nil) != test.keeps || !shaped.Changed {
			t.Errorf("%s on %s: schema %s, changed %t", test.policy, test.tool.Meta, listed[0].OutputSchema, shaped.Changed)
		}
	}
}

func TestWhatHostsShow(t *testing.T) {
	for client, want := range map[string]string{
		"cursor-vscode": "note", "claude-code": `{"b":1.10,"a":"é"}`, "codex-mcp-client": `{"b":1.10,"a":"é"}`,
		"Visual Studio Code - Insiders": `{"b":1.10,"a":"é"}`, "openclaw-bundle-mcp": "{\n  \"a\": \"é\",\n  \"b\": 1.10\n}\nnote",
	} {
		if got := strategies.HostOf(client).Shows(both("note", `{"b": 1.10, "a": "\u00e9"}`)); got != want {
			t.Errorf("%s shows %q, want %q", client, got, want)
		}
	}
}
