package main

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A script is a session as it was planned: the words, the calls, and the needs on each call.
type script struct {
	name  string
	Setup string // a shell command, run in a fresh clone of the code
	Steps []step
}

type step struct {
	User  string
	Agent string
	Call  string         // server.tool
	Args  map[string]any // whatever the tool takes
	Needs []label
}

// A label is a need's kind, its question, and then its evidence.
type label []string

func readScripts() ([]script, error) {
	const dir = "testdata/sessions"
	entries, err := content.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var scripts []script
	for _, entry := range entries {
		s := script{name: strings.TrimSuffix(entry.Name(), ".yaml")}
		decoder := yaml.NewDecoder(bytes.NewReader(embedded(path.Join(dir, entry.Name()))))
		decoder.KnownFields(true)
		if err := decoder.Decode(&s); err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name(), err)
		}
		scripts = append(scripts, s)
	}
	return scripts, nil
}

// resolve turns `ref of link "Help"` into that element's ref in a browser snapshot.
// Other text stays as it is.
func resolve(text, snapshot string) (string, error) {
	element, isRef := strings.CutPrefix(text, "ref of ")
	if !isRef {
		return text, nil
	}
	match := regexp.MustCompile(regexp.QuoteMeta(element) + `.*?\[ref=(\w+)\]`).FindStringSubmatch(snapshot)
	if match == nil {
		return "", fmt.Errorf("the snapshot has no %s", element)
	}
	return match[1], nil
}
