package discovery

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tare/tare/internal/search"
)

const (
	// longestQuery is how many bytes of a query are read.
	longestQuery = 2000
	// instanceWeight is for the words within a path or a URL.
	instanceWeight = 0.4
	// vagueWeight is for words such as need and know, and relatedWeight for those that may mean the same.
	vagueWeight, relatedWeight = 0.5, 0.15
	// topicWeight is for the topic that a word points to.
	topicWeight = 0.6
	// repeatWeight is what a word gains by being said again.
	repeatWeight = 0.2
)

// termsOfQuery weighs a query's own terms, and those for the things that it names.
func termsOfQuery(query string) bag {
	weights, known := bag{phraseOf(query): 1}, lexicon{}
	note := func(text string, weight float64) {
		forms, _ := known.formsIn(text)
		for _, form := range forms {
			before, now := weights[form.term], weight*form.weight
			weights[form.term] = max(before, now) + repeatWeight*min(before, now)
		}
	}
	previous := ""
	for _, word := range wordsOf(query) {
		if named := thingOf(word); named.kind != "" {
			note(named.kind+" "+named.extension+" "+named.format, 1)
			note(word, instanceWeight)
		} else if search.IsVague(strings.ToLower(word)) {
			note(word, vagueWeight)
		} else {
			note(word, 1)
			stem := search.Stem(strings.ToLower(word))
			for _, related := range search.Related(stem) {
				weights[related] = max(weights[related], relatedWeight)
			}
			for _, topic := range topicsOfTerm()[stem] {
				weights[topic] = max(weights[topic], topicWeight)
			}
		}
		// Names run words together: "data base" may be database.
		if joined := previous + word; previous != "" && word != "" && isLetters(joined) {
			weights[search.Stem(strings.ToLower(joined))] = 1
		}
		previous = word
	}
	return weights
}

// wordsOf returns a query's words and paths, without the punctuation around them.
func wordsOf(query string) []string {
	words := strings.Fields(query)
	for i, word := range words {
		words[i] = strings.TrimFunc(word, func(r rune) bool { return r != '/' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	return words
}

// A thing is what a URL or a path stands for. A tool's description speaks of
// that, and never of the instance.
type thing struct {
	kind, extension, format string
	office                  bool // it takes a tool of its own to read or write
}

const webPage, file = "url web page", "file"

func thingOf(word string) thing {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(word), "."))
	format, office := formatOf(extension)
	switch isPath := len(word) > 1 && word[0] == '/'; {
	case strings.Contains(word, "://"), strings.HasPrefix(word, "www."):
		return thing{kind: webPage, format: format}
	case format != "", isPath && extension != "":
		return thing{file, extension, format, office}
	case isPath:
		return thing{kind: "directory path"}
	}
	return thing{}
}

func formatOf(extension string) (format string, office bool) {
	switch extension {
	case "pdf":
		return "pdf document", true
	case "doc", "docx":
		return "word document", true
	case "xls", "xlsx":
		return "excel spreadsheet", true
	case "ppt", "pptx":
		return "powerpoint presentation", true
	case "md":
		return "markdown text", false
	case "txt", "log", "csv", "json", "yaml", "yml", "toml", "xml":
		return "text", false
	case "html", "htm":
		return "html", false
	case "png", "jpg", "jpeg", "gif", "svg", "webp":
		return "image", false
	case "mp3", "wav", "flac":
		return "audio", false
	case "mp4", "mov":
		return "video", false
	case "zip", "gz":
		return "archive", false
	case "py", "js", "ts", "go", "rs", "java", "sh":
		return "code", false
	case "db", "sqlite", "sql":
		return "database", false
	}
	return "", false
}

// impliedSteps returns what a task must do and seldom says: fetch a URL that it
// names, and read a file, or write it if the verb before it is one of making.
func impliedSteps(query string) []string {
	const most = 2
	var steps []string
	making := false
	for _, word := range wordsOf(query) {
		if meaning := meanings()[search.Stem(strings.ToLower(word))]; meaning != "" {
			making = meaning == "~create" || meaning == "~write"
		}
		if step := thingOf(word).step(making); step != "" && len(steps) < most && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	return steps
}

func (t thing) step(making bool) string {
	switch {
	case t.kind == webPage:
		return "fetch url"
	case t.kind != file:
		return ""
	case t.office && making:
		return "create " + t.format
	case t.office:
		return "read text " + t.format
	case making:
		return "write file"
	}
	return "read file"
}
