// Package prices holds what model tokens cost: a dated table, built in, that a
// user's file may override.
package prices

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/textfile"
)

const version = 1

//go:embed prices.yaml
var builtin []byte

// A Price is in US dollars per million tokens.
type Price struct {
	Input      float64 `yaml:"input"`
	CacheWrite float64 `yaml:"cache_write"`
	CacheRead  float64 `yaml:"cache_read"`
	Output     float64 `yaml:"output"`
}

// Request returns the dollars that one request costs.
func (p Price) Request(input, cacheWrite, cacheRead, output float64) float64 {
	return (input*p.Input + cacheWrite*p.CacheWrite + cacheRead*p.CacheRead + output*p.Output) / 1e6
}

// HourWrite returns the dollars for tokens that are cached for an hour, not five minutes.
func (p Price) HourWrite(tokens float64) float64 { return p.Request(2*tokens, 0, 0, 0) }

// Carry returns the dollars that tokens cost when they are written to the
// cache once and then read by so many later requests.
func (p Price) Carry(tokens float64, reads int) float64 {
	return p.Request(0, tokens, tokens*float64(reads), 0)
}

// A Table prices models.
type Table struct {
	Version int              `yaml:"version"`
	Date    string           `yaml:"date"`
	Default string           `yaml:"default"` // stands in for a model that is not listed
	Models  map[string]Price `yaml:"models"`
}

// Builtin returns the table that ships with tare.
func Builtin() Table {
	var t Table
	if err := t.override(builtin); err != nil {
		panic(err)
	}
	return t
}

// Load returns the built-in table under a file's overrides. With no path, the
// file is prices.yaml in the data directory, if it exists.
func Load(path string) (table Table, err error) {
	optional := path == ""
	if optional {
		if path, err = home.Path("prices.yaml"); err != nil {
			return Table{}, err
		}
	}
	table = Builtin()
	data, err := textfile.Read(path)
	if optional && errors.Is(err, fs.ErrNotExist) {
		return table, nil
	}
	if err != nil {
		return Table{}, err
	}
	if err := table.override(data); err != nil {
		return Table{}, fmt.Errorf("%s: %w", path, err)
	}
	return table, nil
}

func (t *Table) override(data []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err := decoder.Decode(t)
	if t.Version > version {
		return fmt.Errorf("price table version %d is newer than this tare reads (%d)", t.Version, version)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return errors.New("a price table is one YAML document")
	}
	for model, p := range t.Models {
		if !(min(p.Input, p.CacheWrite, p.CacheRead, p.Output) > 0) || math.IsInf(p.Request(1, 1, 1, 1), 0) {
			return fmt.Errorf("model %q needs input, cache_write, cache_read and output, each above zero", model)
		}
	}
	if _, known := t.For(t.Default); !known {
		return fmt.Errorf("the default model %q has no price", t.Default)
	}
	return nil
}

// For returns a model's price, or the default model's if it is not known.
func (t Table) For(model string) (price Price, known bool) {
	if key := t.match(model); key != "" {
		return t.Models[key], true
	}
	return t.Models[t.match(t.Default)], false
}

// match returns the longest key that stands in a model's id as whole words.
func (t Table) match(model string) (best string) {
	id := dashed(model)
	for key := range t.Models {
		longer := len(key) > len(best) || len(key) == len(best) && key > best
		if longer && strings.Contains(id, dashed(key)) {
			best = key
		}
	}
	return best
}

// dashed spells "us.anthropic.Claude-Opus-4.5" as "-us-anthropic-claude-opus-4-5-".
func dashed(id string) string {
	return "-" + strings.Map(func(r rune) rune {
		if strings.ContainsRune("./:@[] _", r) {
			return '-'
		}
		return r
	}, strings.ToLower(id)) + "-"
}
