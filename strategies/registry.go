package strategies

import "slices"

// A definition is a strategy that a policy can name.
type definition struct {
	name string
	// shape changes the draft, or leaves it. The saver keeps the promises
	// around it: the original is stored, and nothing grows.
	shape func(*draft)
	// expansion is what expand_content must offer for the results it shapes.
	expansion expansion
	// folds moves structured content into the text, so tools lose their output schema.
	folds bool
	// listens makes use of looking_for.
	listens bool
}

var registry = []definition{
	{name: "raw", shape: func(*draft) {}},
	{name: "minify", shape: minify},
	{name: "truncate", shape: truncate},
	{name: "preview", shape: preview, expansion: wholeExpansion},
	smartJSON.definition(),
	htmlToText.definition(),
	markdownToText.definition(),
	textCompression.definition(),
	{name: "compact", shape: compact, expansion: searchExpansion, folds: true},
	{name: "default", shape: byDefault, expansion: searchExpansion, folds: true, listens: true},
}

// Names returns the strategies that a policy can name, baselines first.
func Names() []string {
	names := make([]string, len(registry))
	for i, d := range registry {
		names[i] = d.name
	}
	return names
}

func lookup(name string) (definition, bool) {
	i := slices.IndexFunc(registry, func(d definition) bool { return d.name == name })
	if i < 0 {
		return definition{}, false
	}
	return registry[i], true
}
