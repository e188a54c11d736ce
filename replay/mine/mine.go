// Package mine finds what an agent needed from its results, with no labels.
//
//  1. Collect the distinctive values that the agent wrote, in arguments or words.
//  2. Find where each first stands in the context.
//  3. A value that first stands in a result was needed from that result.
//
// A model also reads what it never repeats, so mined needs are a best case.
package mine

import (
	"maps"
	"slices"
	"strings"

	"github.com/tare/tare/internal/values"
	"github.com/tare/tare/recorder"
)

// A Need is what was later used of one result.
type Need struct {
	// Kind is "action" if a call passed a value on, or else "lookup" or "multi".
	Kind string
	// Question comes only from what was said or sent before the result.
	Question string
	// Evidence is all required. Each stands as it is in the result's text.
	Evidence []string
}

// Needs returns the need on each call that has one.
func Needs(session *recorder.Session) map[*recorder.Call]Need {
	needs := map[*recorder.Call]Need{}
	for events := range session.Contexts() {
		used := usesIn(events)
		evidence := evidenceIn(events, used)
		var asker asker
		for _, event := range events {
			asker.hear(event)
			found := outermost(evidence[event.Call])
			if event.Kind != recorder.CallSent || len(found) == 0 {
				continue
			}
			need := Need{Kind: "lookup", Question: asker.question(), Evidence: found}
			if slices.ContainsFunc(found, func(value string) bool { return used.passedOn[value] }) {
				need.Kind = "action"
			} else if len(found) > 1 {
				need.Kind = "multi"
			}
			needs[event.Call] = need
		}
	}
	return needs
}

// evidenceIn gives each used value to the result where it first stands. If the
// result just before the call that first passes it on shows it again, as a
// fresh snapshot of a page does, the agent may have read either, so both need it.
func evidenceIn(events []recorder.Event, used *uses) map[*recorder.Call][]string {
	evidence := map[*recorder.Call][]string{}
	finder := values.NewFinder(used.values)
	source := map[string]*recorder.Call{}
	var latest *recorder.Call
	for i, event := range events {
		switch found := take(finder, event); event.Kind {
		case recorder.CallAnswered:
			latest, evidence[event.Call] = event.Call, found
			for _, value := range found {
				source[value] = latest
			}
		case recorder.CallSent:
			older := slices.DeleteFunc(slices.Clone(used.firstAt[i]), func(value string) bool { return source[value] == nil || source[value] == latest })
			if len(older) > 0 {
				evidence[latest] = append(evidence[latest], values.NewFinder(older).Take(latest.Result.Text())...)
			}
		}
	}
	return evidence
}

// A Recall is a value that the agent wrote from its memory of earlier events.
type Recall struct {
	Value    string
	Source   int    // the event where it first stands
	Question string // from what was said before the value was written
}

// Recalls returns the values that the agent wrote from events[now:] on, and
// could only have had from events[:cut].
func Recalls(events []recorder.Event, cut, now int) []Recall {
	finder := values.NewFinder(usesIn(events[now:]).values)
	var asker asker
	questions := map[string]string{}
	for i, event := range events {
		if i >= cut {
			for _, value := range take(finder, event) {
				if i >= now && (event.Kind == recorder.AgentSaid || event.Kind == recorder.CallSent) {
					questions[value] = asker.question()
				}
			}
		}
		asker.hear(event)
	}
	// Tool lists and the host's instructions are not history, and stay in view.
	finder = values.NewFinder(slices.Sorted(maps.Keys(questions)))
	var recalls []Recall
	for i, event := range events[:cut] {
		if taken := take(finder, event); event.Kind != recorder.ToolsListed && event.Kind != recorder.HostSaid {
			for _, value := range outermost(taken) {
				recalls = append(recalls, Recall{value, i, questions[value]})
			}
		}
	}
	return recalls
}

// take returns the sought values that an event puts into the context.
func take(finder *values.Finder, event recorder.Event) (found []string) {
	switch event.Kind {
	case recorder.CallAnswered:
		return finder.Take(event.Call.Result.Text())
	case recorder.CallSent:
		found = finder.Take(event.Call.Tool.Name)
		for _, leaf := range values.Arguments(event.Call.Arguments) {
			found = append(found, finder.Take(leaf.Text)...)
		}
	case recorder.ToolsListed:
		for _, tool := range event.Tools {
			found = append(found, finder.Take(tool.Name+" "+tool.Description+" "+string(tool.InputSchema))...)
		}
	}
	return append(found, finder.Take(event.Text)...)
}

// outermost drops the values that are part of a near one, such as a file's
// name beside its path. They come in the order of the text.
func outermost(found []string) (kept []string) {
	const near = 16
	for i, value := range found {
		if !slices.ContainsFunc(found[max(0, i-near):min(len(found), i+near)], func(other string) bool {
			return len(other) > len(value) && strings.Contains(other, value)
		}) {
			kept = append(kept, value)
		}
	}
	return kept
}
