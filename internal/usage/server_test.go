package usage

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type session struct {
	*mcp.ClientSession
	t *testing.T
}

func connect(t *testing.T, server *mcp.Server) session {
	near, far := mcp.NewInMemoryTransports()
	must(server.Connect(t.Context(), far, nil))
	client := must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil))
	t.Cleanup(func() { client.Close() })
	return session{client, t}
}

func newSession(t *testing.T, gate string) session {
	return connect(t, must(NewService(Options{Gate: gate, Version: "v1"})).Server())
}

// expect calls a tool, and checks that its answer holds each of some texts.
func (s session) expect(tool, arguments string, texts ...string) string {
	s.t.Helper()
	result := must(s.CallTool(s.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: jsontext.Value(arguments)}))
	answer := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		answer = "error: " + answer
	}
	for _, text := range texts {
		if !strings.Contains(answer, text) {
			s.t.Errorf("%s(%s) lacks %s:\n%s", tool, arguments, text, answer)
		}
	}
	return answer
}

func TestUnknownUsage(t *testing.T) {
	newHome(t)
	s := newSession(t, "")
	for range 2 { // with no reading, then with one whose window has reset
		s.expect("usage_status", `{}`, `{"five_hour":null,"seven_day":null,"seven_day_sonnet":null,"extra_usage":null,"fetched_at":`, "unknown")
		s.expect("usage_forecast", `{}`, `"five_hour":null`, "unknown")
		s.expect("should_proceed", `{"task_size":"huge"}`, `"decision":"proceed"`, "usage is unknown")
		show(time.Now().Add(-time.Hour), 100, time.Now().Add(-time.Minute))
	}
}

func TestAnOldReadingStillGates(t *testing.T) {
	newHome(t)
	resets := time.Now().Add(time.Hour).UTC()
	show(time.Now().Add(-3*time.Hour), 95, resets)
	newSession(t, "").expect("should_proceed", `{"task_size":"large","description":"port it"}`,
		`"decision":"abort"`, "lower bound", `"current":{"five_hour_pct":95,`, `"projected":{"five_hour_pct":101,`, resets.Format(time.RFC3339))
}

func TestWrongArguments(t *testing.T) {
	newHome(t)
	s := newSession(t, "")
	s.expect("should_proceed", `{"task_size":"vast"}`, "error: ", "small medium large huge")
	s.expect("should_proceed", `{}`, "error: ", "task_size")
	s.expect("usage_delta", `{"action":"measure"}`, "error: ", "no such mark")
	s.expect("usage_delta", fmt.Sprintf(`{"action":"mark","label":"%0999d"}`, 0), "error: ", "at most")
}

func TestMeasuringTeachesTheCalibratedGate(t *testing.T) {
	newHome(t)
	resets := time.Now().Add(3 * time.Hour)
	show(time.Now().Add(-time.Second), 10, resets)
	s := newSession(t, "calibrated")
	s.expect("usage_delta", `{"action":"mark","task_size":"medium"}`, `"before":10`)
	show(time.Now(), 4, resets) // an idle terminal
	s.expect("usage_delta", `{"action":"measure"}`, `"five_hour":{"before":10,"after":null,"delta_pct":null`, "no newer reading")
	show(time.Now(), 30.1, resets)
	s.expect("usage_delta", `{"action":"measure"}`, `"five_hour":{"before":10,"after":30.1,"delta_pct":20.1}`)
	show(time.Now(), 40, resets)
	s.expect("usage_delta", `{"action":"measure"}`, `"delta_pct":30}`)
	// One task, counted once: midway between the assumed 2 and the measured 30.
	newSession(t, "calibrated").expect("should_proceed", `{"task_size":"medium"}`, `"projected":{"five_hour_pct":56,`)
	newSession(t, "fixed").expect("should_proceed", `{"task_size":"medium"}`, `"projected":{"five_hour_pct":42,`)
}

func TestADeltaAcrossAResetSaysSo(t *testing.T) {
	h := newHome(t)
	show(time.Now(), 80, time.Now().Add(time.Minute))
	s := newSession(t, "")
	s.expect("usage_delta", `{"action":"mark","task_size":"small"}`)
	show(time.Now(), 3, time.Now().Add(5*time.Hour))
	s.expect("usage_delta", `{"action":"measure"}`, `"before":80,"after":3,"delta_pct":null`, "the window reset")
	if tasks := must(h.Since(time.Time{})).Tasks; tasks != nil {
		t.Errorf("learnt from %+v", tasks)
	}
}

func TestSessionsKeepSeparateMarks(t *testing.T) {
	newHome(t)
	resets := time.Now().Add(time.Hour)
	server := must(NewService(Options{})).Server()
	sessions := []session{connect(t, server), connect(t, server), newSession(t, "")}
	for i, s := range sessions {
		show(time.Now().Add(-time.Second), float64(10*i), resets)
		s.expect("usage_delta", `{"action":"mark"}`)
		s.expect("usage_delta", `{"action":"mark","label":"same"}`)
	}
	show(time.Now(), 50, resets)
	for i, s := range sessions {
		s.expect("usage_delta", `{"action":"measure"}`, fmt.Sprintf(`"delta_pct":%d}`, 50-10*i))
		s.expect("usage_delta", `{"action":"measure","label":"same"}`, fmt.Sprintf(`"delta_pct":%d}`, 50-10*i))
	}
	restarted := newSession(t, "")
	restarted.expect("usage_delta", `{"action":"measure"}`, "error: ")
	restarted.expect("usage_delta", `{"action":"measure","label":"same"}`, `"delta_pct":30}`, "another session")
}

func TestTheProtocolNamesTheServedToolsAndNoOthers(t *testing.T) {
	newHome(t)
	var served, named []string
	for tool := range newSession(t, "").Tools(t.Context(), nil) {
		served = append(served, tool.Name)
	}
	for _, match := range regexp.MustCompile("`(\\w+)").FindAllStringSubmatch(Protocol(), -1) {
		named = append(named, match[1])
	}
	if slices.Sort(named); !slices.Equal(served, named) {
		t.Errorf("served %v, named %v", served, named)
	}
}

func TestASkippedLineIsOwnedUpTo(t *testing.T) {
	newHome(t)
	show(time.Now(), 20, time.Now().Add(time.Hour))
	path := must(OpenHistory()).path
	write(t, path, string(must(os.ReadFile(path)))+`{"t":"yesterday"}`)
	newSession(t, "").expect("usage_status", `{}`, `"utilization_pct":20`, "damaged lines")
}
