package cards

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/values"
)

var (
	constraintCues = []string{" must", " never", " always", " only ", " don't", " do not", " make sure", " without ", " avoid", " keep ", " should"}
	decisionCues   = []string{
		" because", " instead", " rather than", " decid", " decision", " chose", " i'll use", " will use", " going with",
		" cause", " the fix", " the problem is", " the issue is", " the bug", " turns out", " fixed",
	}
	openCues    = []string{" todo", " still need", " still fail", " remains to", " remaining", " next step", " not yet", " follow-up", " left to do"}
	errorCues   = []string{"error", "fail", "panic", "exception", "fatal", "denied", "not found", "cannot", "no such"}
	changeVerbs = []string{"write", "edit", "patch", "replace", "create", "delete", "remove", "move", "rename", "append"}
)

// addFacts gives each kind of fact a share of what is left, so that none
// crowds out the others, or the values.
func (d *deck) addFacts() {
	for _, facts := range [][]card{d.changes(), d.openItems(), d.errors(), d.decisions()} {
		d.addLatest(facts, d.left/6)
	}
}

// changes names each file that a call changed, at its last change.
func (h *History) changes() []card {
	last := map[string]card{}
	for i, step := range h.Steps {
		if step.Call == nil || step.Call.Tool.ReadOnly() || h.failed(i) {
			continue
		}
		changes := mentions(step.Call.Tool.Name, changeVerbs)
		for _, leaf := range values.Arguments(step.Call.Arguments) {
			paths := patchedFiles(leaf.Text)
			if changes && mentions(leaf.Key, []string{"path", " file", " destination"}) && !strings.Contains(leaf.Text, "\n") {
				paths = append(paths, leaf.Text)
			}
			for _, path := range paths {
				last[path] = card{i, "changed", clip(oneLine(path), sentenceLength)}
			}
		}
	}
	return slices.SortedFunc(maps.Values(last), func(a, b card) int { return cmp.Or(byStep(a, b), cmp.Compare(a.text, b.text)) })
}

// patchedFiles reads the headings of a patch in Codex's form.
func patchedFiles(text string) (paths []string) {
	for line := range strings.Lines(text) {
		if _, path, ok := strings.Cut(line, " File: "); ok && strings.HasPrefix(line, "*** ") {
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	return paths
}

// failed also reads the exit status that some hosts only give in the text.
func (h *History) failed(i int) bool {
	const head = 200
	_, status, ok := strings.Cut(h.results[i][:min(head, len(h.results[i]))], "exited with code ")
	return h.Steps[i].Result.IsError || ok && !strings.HasPrefix(status, "0")
}

// errors gives each failing call's last error, and says whether it passed later.
func (h *History) errors() (cards []card) {
	passes, told := map[string]bool{}, map[string]bool{}
	for i, step := range slices.Backward(h.Steps) {
		if step.Call == nil {
			continue
		}
		switch label := h.label(i); {
		case !h.failed(i):
			passes[label] = true
		case !told[label]:
			kind := "error"
			if told[label] = true; passes[label] {
				kind = "fixed"
			}
			cards = append(cards, card{i, kind, label + " → " + errorLine(h.results[i])})
		}
	}
	slices.Reverse(cards)
	return cards
}

func errorLine(text string) string {
	for line := range strings.Lines(text) {
		if mentions(line, errorCues) {
			text = line
			break
		}
	}
	return oneLine(clip(text, sentenceLength/2))
}

// label is a call's tool with the argument that best tells what it worked on.
func (h *History) label(i int) string {
	const length = 100
	call := h.Steps[i].Call
	leaves := values.Arguments(call.Arguments)
	for _, key := range []string{"command", "cmd", "sql", "query", "pattern", "url", "path", "id", ""} {
		if at := slices.IndexFunc(leaves, func(leaf jsontree.Node) bool { return strings.HasSuffix(leaf.Key, key) }); at >= 0 {
			return oneLine(call.Tool.Name + " " + clip(leaves[at].Text, length))
		}
	}
	return oneLine(call.Tool.Name)
}

// openItems are the unfinished items of the last plan or to-do list, and what
// the agent last said was left to do.
func (h *History) openItems() []card {
	var planned, said []card
	for i, step := range h.Steps {
		if open := sentencesWith(step.Agent, openCues); len(open) > 0 {
			said = cardsOf(i, "open", open)
		}
		if step.Call == nil || !mentions(step.Call.Tool.Name, []string{"todo", "plan"}) {
			continue
		}
		arguments, _ := jsontree.ParseObject(step.Call.Arguments)
		for _, name := range []string{"todos", "plan"} {
			if items, err := jsontree.ParseArray(arguments.Get(name)); err == nil {
				var open []string
				for _, data := range items {
					if item, _ := jsontree.ParseObject(data); item.Text("status") == "pending" || item.Text("status") == "in_progress" {
						open = append(open, oneLine(cmp.Or(item.Text("content"), item.Text("step"))))
					}
				}
				planned = cardsOf(i, "open", open)
			}
		}
	}
	return append(said, planned...)
}

func (h *History) decisions() (cards []card) {
	for i, step := range h.Steps {
		cards = append(cards, cardsOf(i, "decision", sentencesWith(step.Agent, decisionCues))...)
	}
	return cards
}

// openings are the first sentences of the agent's messages, unless another rule takes them.
func (h *History) openings() (cards []card) {
	for i, step := range h.Steps {
		if said := sentences(step.Agent); len(said) > 0 && !mentions(said[0], decisionCues) && !mentions(said[0], openCues) {
			cards = append(cards, cardsOf(i, "said", said[:1])...)
		}
	}
	return cards
}

func cardsOf(step int, kind string, texts []string) (cards []card) {
	for _, text := range texts {
		cards = append(cards, card{step, kind, clip(text, sentenceLength)})
	}
	return cards
}
