// Package reads tells when a result may be the content of a file. An agent
// edits a file by quoting it, so such a result must reach it byte for byte.
// Being wrong one way costs tokens and the other way breaks an edit, so doubt
// means yes.
package reads

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/search"
)

// A Verdict is what a call says about its result.
type Verdict uint8

// The verdicts, from the least to the most sure.
const (
	NoFile  Verdict = iota
	Program         // a program was given a file, and may print it or its own report
	Source          // a tool that reports on files was given source code, which JSON is not
	File            // the result may be a file's content, whatever its format
)

// Judge looks for a file among a call's arguments.
func Judge(tool string, arguments []byte) Verdict {
	root, err := jsontree.Parse(string(arguments))
	if err != nil {
		return NoFile
	}
	words := search.Words(tool)
	reads := hasAny(words, readingVerbs)
	j := judge{lists: !reads && hasAny(words, listingVerbs), reads: reads, readsFiles: reads && hasAny(words, fileNouns)}
	return j.walk("", &root)
}

// MayBeFile reports whether a text may be the content of a file that the call names.
func MayBeFile(tool string, arguments []byte, text string) bool {
	return Judge(tool, arguments).Covers(text)
}

// Covers reports whether the verdict holds for a text.
func (v Verdict) Covers(text string) bool {
	switch v {
	case NoFile:
		return false
	case Program:
		return !isReport(text)
	case Source:
		return !isEnvelope(text)
	default:
		return true
	}
}

// isEnvelope reports whether text is a JSON object around lines of text.
func isEnvelope(text string) bool {
	members, err := jsontree.ParseObject([]byte(text))
	return err == nil && slices.ContainsFunc(members, func(m jsontree.Member) bool {
		return strings.Contains(jsontree.Unquote(m.Value), "\n")
	})
}

const (
	readingVerbs = " read cat get view open show load fetch download print dump content contents "
	listingVerbs = " list ls tree search find glob log status diff stat info "
	fileNouns    = " file files blob document source "
	pathKeys     = " path paths file files filename filenames filepath pathname blob "
	revisionKeys = " object ref rev revision spec "
	commandKeys  = " command commands cmd script code args argv input "
	otherKeys    = " repo repository owner org query q search pattern glob sql domain host package cwd dir directory workdir "

	sourceExtensions = " c cc cpp cs css cxx dart ex exs go h hpp hs java js jsx kt lua m mjs cjs mts php pl py r rb rs scala scss sh sql svelte swift ts tsx vue zig "
	textExtensions   = " bat cfg cmake conf csv diff env gradle graphql htm html ini ipynb json json5 jsonc jsonl lock log markdown md mdx mod ndjson patch plist properties proto ps1 rst svg tex tf toml tsv txt xml yaml yml "
	// What a tool gives for these is a text made from the file, not its bytes.
	binaryExtensions = " db doc docx gif jpeg jpg mp3 mp4 odt parquet pdf png ppt pptx sqlite wav webp xls xlsx zip "
	pageExtensions   = " htm html php "
)

func has(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

func hasAny(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return has(list, word) })
}

type judge struct {
	lists      bool // the tool's name says that it reports on a place
	reads      bool // or that it reads something
	readsFiles bool // the tool's name says that it reads files, however they are named
}

func (j judge) walk(key string, node *jsontree.Node) Verdict {
	words := search.Words(key)
	verdict := NoFile
	switch {
	case node.Kind == '"':
		return j.value(words, node.Text)
	case node.Kind == '[' && hasAny(words, commandKeys):
		var command []string
		for _, child := range node.Children {
			command = append(command, child.Text)
		}
		// It may be the words of one command, or a list of commands or of files.
		verdict = shell(strings.Join(command, " "))
	}
	for i := range node.Children {
		child := &node.Children[i]
		if node.Kind == '{' {
			key = child.Key
		}
		verdict = max(verdict, j.walk(key, child))
	}
	return verdict
}

func (j judge) value(key []string, value string) Verdict {
	if strings.HasPrefix(value, "http://") || strings.HasPrefix(value, "https://") {
		return address(value)
	}
	// Git names a file of another version as REVISION:PATH.
	named := hasAny(key, pathKeys) || j.reads && strings.Count(value, ":") == 1 && !strings.ContainsAny(value, " \n") && hasAny(key, revisionKeys)
	switch extension := extensionOf(value); {
	case has(binaryExtensions, extension) && !hasAny(key, commandKeys):
		return NoFile
	case j.readsFiles:
		return File
	case !named && hasAny(key, commandKeys):
		return shell(value)
	case !named && (hasAny(key, otherKeys) || !looksLikePath(value)):
		return NoFile
	case j.lists && has(sourceExtensions, extension):
		return Source
	case j.lists && !has(textExtensions, extension):
		return NoFile
	default:
		return File
	}
}

// address judges a web address: a page is no file, but raw source code is.
func address(value string) Verdict {
	parsed, err := url.Parse(value)
	if err != nil || has(pageExtensions, extensionOf(parsed.Path)) {
		return NoFile
	}
	if isTextFile(parsed.Path) {
		return File
	}
	return NoFile
}

func extensionOf(name string) string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
}

func isTextFile(name string) bool {
	extension := extensionOf(name)
	return has(sourceExtensions, extension) || has(textExtensions, extension)
}

func looksLikePath(value string) bool {
	if strings.Contains(value, "\n") || strings.HasSuffix(value, "/") {
		return false
	}
	for _, start := range []string{"/", "./", "../", "~/", `.\`, "file:"} {
		if strings.HasPrefix(value, start) {
			return true
		}
	}
	dotfile := len(value) > 1 && value[0] == '.' && !strings.Contains(value, " ")
	return dotfile || strings.Index(value, `:\`) == 1 || isTextFile(value)
}
