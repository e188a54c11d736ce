package hook

import (
	"slices"
	"strings"

	"github.com/tare/tare/internal/gateway"
	"github.com/tare/tare/internal/search"
	"github.com/tare/tare/strategies/discovery"
)

// fittingTools returns the line that names a gateway's tools for a prompt, or "".
func fittingTools(configPath, prompt string) (string, error) {
	config, err := gateway.Load(configPath)
	if err != nil {
		return "", err
	}
	var entries []discovery.Entry
	for _, tool := range config.CachedTools() {
		// A server chooses its tools' names, and must not get a sentence into the prompt by one.
		if !strings.ContainsFunc(tool.Name, func(r rune) bool { return r <= ' ' || r > '~' }) {
			server, _, _ := strings.Cut(tool.Name, discovery.Separator)
			entries = append(entries, discovery.Entry{Name: tool.Name, Group: server, Tool: tool})
		}
	}
	var names []string
	asked := search.Terms(prompt[:min(len(prompt), promptBytes)])
	for _, found := range discovery.NewIndex(entries).Search(prompt, "", discovery.DefaultLimit) {
		// Most prompts ask for no tool, and one word in a description is mere chance.
		if shared(asked, found.Name) > 0 || shared(asked, found.Tool.Description) > 1 {
			names = append(names, found.Name)
		}
	}
	if names == nil {
		return "", nil
	}
	return "[tare-tools] These may fit: " + strings.Join(names, ", ") + "\n", nil
}

// promptBytes is how much of a prompt is compared. The rest is likely pasted.
const promptBytes = 4 << 10

// shared counts the distinct terms of a text that are among some others.
func shared(terms []string, text string) int {
	common := slices.DeleteFunc(search.Terms(text), func(term string) bool { return !slices.Contains(terms, term) })
	slices.Sort(common)
	return len(slices.Compact(common))
}
