package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zstd"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/redact"
)

// A take is one script being recorded.
type take struct {
	connections map[string]*connection
	cassette    []byte
	needs       []byte
	copied      map[string]int // how many lines of each server's recording are in the cassette
	last        string         // the text of the last result
}

type need struct {
	Server   string         `json:"server"`
	ID       jsontext.Value `json:"id"`
	Kind     string         `json:"kind"`
	Question string         `json:"question"`
	Evidence []string       `json:"evidence"`
}

func (s *studio) record(ctx context.Context, script script) error {
	if err := freshCode(ctx, script.Setup); err != nil {
		return err
	}
	header := recorder.Header{Version: recorder.Version, Name: script.name, Source: "benchmarks/record"}
	t := take{connections: map[string]*connection{}, copied: map[string]int{}, cassette: recorder.AppendHeader(nil, header, redact.Redactor{})}
	recording := func(server string) string { return filepath.Join(tools, script.name+"."+server+".jsonl") }
	// A host starts its servers before the user speaks.
	for _, step := range script.Steps {
		server, _, _ := strings.Cut(step.Call, ".")
		if server == "" || t.connections[server] != nil {
			continue
		}
		c, err := s.connect(ctx, server, recording(server))
		if err != nil {
			return err
		}
		defer c.close()
		t.connections[server] = c
		if err := t.copy(recording(server)); err != nil {
			return err
		}
	}
	for _, step := range script.Steps {
		err := errors.Join(t.say(recorder.FromUser, step.User), t.say(recorder.FromAgent, step.Agent))
		if server, tool, calls := strings.Cut(step.Call, "."); calls {
			err = errors.Join(err, t.call(ctx, server, tool, step), t.copy(recording(server)))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", step.Call, err)
		}
	}
	return t.save(script.name)
}

// say adds words, which `tare record` never sees.
func (t *take) say(from recorder.Speaker, text string) (err error) {
	if text != "" {
		t.cassette, err = recorder.AppendLine(t.cassette, recorder.Line{Time: time.Now(), From: from, Text: text}, redact.Redactor{})
	}
	return err
}

// copy adds the lines that are new in a server's recording, as they stand.
func (t *take) copy(recording string) error {
	data, err := os.ReadFile(recording)
	lines := bytes.SplitAfter(data, []byte("\n"))
	for i := 1 + t.copied[recording]; i < len(lines)-1; i++ { // after the header, before any unfinished line
		t.cassette = append(t.cassette, lines[i]...)
		t.copied[recording]++
	}
	return err
}

func (t *take) call(ctx context.Context, server, tool string, step step) (err error) {
	if target, ok := step.Args["target"].(string); ok {
		if step.Args["target"], err = resolve(target, t.last); err != nil {
			return err
		}
	}
	args, err := json.Marshal(step.Args, json.Deterministic(true))
	if err != nil {
		return err
	}
	params := jsontree.Object{}.With("name", jsontree.Quote(tool)).With("arguments", args).JSON()
	response, err := t.connections[server].Do(ctx, wire.NewRequest(jsontext.Value("0"), "tools/call", params))
	if err != nil {
		return err
	}
	if failure := response.Failure(); failure != nil {
		return failure
	}
	var result struct {
		Content []struct {
			Text string `json:"text"`
		} `json:"content"`
	}
	if err := json.Unmarshal(response.Result, &result); err != nil {
		return err
	}
	t.last = ""
	for _, block := range result.Content {
		t.last += block.Text
	}
	for _, label := range step.Needs {
		n := need{server, response.ID, label[0], label[1], label[2:]}
		for i, evidence := range n.Evidence {
			if n.Evidence[i], err = resolve(evidence, t.last); err != nil {
				return err
			}
		}
		line, err := json.Marshal(n)
		if err != nil {
			return err
		}
		t.needs = append(append(t.needs, line...), '\n')
	}
	return nil
}

func (t *take) save(name string) error {
	user, _ := os.UserHomeDir()
	checkout, _ := os.Getwd()
	for _, private := range []string{user + "/", checkout} {
		if bytes.Contains(t.cassette, []byte(private)) {
			return fmt.Errorf("the cassette shows %s", private)
		}
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		return err
	}
	path := filepath.Join(corpus, name+".jsonl.zst")
	return errors.Join(os.WriteFile(path, encoder.EncodeAll(t.cassette, nil), 0o644), os.WriteFile(recorder.NeedsPath(path), t.needs, 0o644))
}
