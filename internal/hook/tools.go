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
	asked := cuesOf(prompt)
	var entries []discovery.Entry
	for _, tool := range config.CachedTools() {
		// A server chooses its tools' names, and must not get a sentence into the prompt by one.
		plain := !strings.ContainsFunc(tool.Name, func(r rune) bool { return r <= ' ' || r > '~' })
		// Most prompts ask for no tool, and one word in a description is mere chance.
		if plain && (asked.countIn(tool.Name) > 0 || asked.countIn(tool.Description) > 1) {
			server, _, _ := strings.Cut(tool.Name, discovery.Separator)
			entries = append(entries, discovery.Entry{Name: tool.Name, Group: server, Tool: tool})
		}
	}
	var names []string
	for _, found := range discovery.NewIndex(entries).Search(prompt, "", discovery.DefaultLimit) {
		names = append(names, found.Name)
	}
	if names == nil {
		return "", nil
	}
	return "[tare-tools] These may fit: " + strings.Join(names, ", ") + "\n", nil
}

// promptBytes is how much of a prompt gives cues. The rest is likely pasted.
const promptBytes = 2 << 10

// cues are parts of a prompt's words. Looking for them in a tool's text costs
// far less than indexing the tool.
type cues []string

func cuesOf(prompt string) cues {
	var found cues
	for _, stem := range search.Terms(prompt[:min(len(prompt), promptBytes)]) {
		if len(stem) > 2 {
			found = append(found, strings.TrimSuffix(stem, "i")) // the stem of "query" is "queri"
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (c cues) countIn(text string) (n int) {
	text = strings.ToLower(text)
	for _, cue := range c {
		if strings.Contains(text, cue) {
			n++
		}
	}
	return n
}
