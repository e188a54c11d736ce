package transcripts

import "github.com/tare/tare/recorder"

// A Report is the account of an import.
type Report struct {
	Dir   string     `json:"dir"`
	Files []Imported `json:"files"`
	// Recognised is set if any of the files is a transcript.
	Recognised bool `json:"-"`
}

// Imported is the account of one file.
type Imported struct {
	Path      string   `json:"path"`
	Outcome   Outcome  `json:"outcome"`
	Client    string   `json:"client,omitempty"`
	Cassettes []string `json:"cassettes,omitempty"`
	Totals
	// Faults are the lines that were skipped, or else why the file failed.
	Faults []error `json:"-"`
}

// An Outcome is what importing did with a file.
type Outcome string

// The outcomes.
const (
	Added     Outcome = "added"
	Updated   Outcome = "updated"   // it had grown, and its cassettes were written again
	Unchanged Outcome = "unchanged" // it was imported before
	Skipped   Outcome = "skipped"   // no transcript, or one with no reply of its own
	Failed    Outcome = "failed"
)

// Totals count what was written.
type Totals struct {
	recorder.Usage
	Sessions    int `json:"sessions"`
	Requests    int `json:"requests"`
	Calls       int `json:"tool_calls"`
	MCPCalls    int `json:"mcp_calls"`
	Compactions int `json:"compactions"`
}

func (t *Totals) count(line recorder.Line) {
	switch {
	case line.Usage != nil:
		t.Requests++
		t.Add(*line.Usage)
	case line.Compaction != nil:
		t.Compactions++
	case line.From == recorder.FromClient:
		if t.Calls++; line.Server != recorder.Builtin {
			t.MCPCalls++
		}
	}
}

// Count returns how many files had an outcome.
func (r Report) Count(outcome Outcome) (n int) {
	for _, file := range r.Files {
		if file.Outcome == outcome {
			n++
		}
	}
	return n
}

// Totals sums the files of one host.
func (r Report) Totals(client string) (sum Totals) {
	for _, file := range r.Files {
		if file.Client == client {
			sum.Add(file.Usage)
			sum.Sessions += file.Sessions
			sum.Requests += file.Requests
			sum.Calls += file.Calls
			sum.MCPCalls += file.MCPCalls
			sum.Compactions += file.Compactions
		}
	}
	return sum
}
