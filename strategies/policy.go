package strategies

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// A Policy says what is done to each server's and tool's results. The most
// specific rule that sets a key wins. The zero value is the default policy.
type Policy struct {
	Rule    `yaml:",inline"`
	Servers map[string]ServerRule `yaml:"servers,omitempty"`

	// Discovery is how tools are listed: "full", "trimmed" or "smart".
	Discovery string `yaml:"discovery,omitempty"`
	// Gate is the usage gate: "none", "fixed" or "calibrated".
	Gate string `yaml:"gate,omitempty"`
}

// A ServerRule is the rule for a server, with exceptions for its tools.
type ServerRule struct {
	Rule  `yaml:",inline"`
	Tools map[string]Rule `yaml:"tools,omitempty"`
}

// A Rule holds settings, each of which is unset when zero.
type Rule struct {
	// Strategy is one of [Names]; "raw" leaves a tool alone.
	Strategy string `yaml:"strategy,omitempty"`
	// Threshold is the size in tokens over which a result may be excerpted.
	Threshold int `yaml:"threshold,omitempty"`
	// Redact removes credentials from results before anything else.
	Redact *bool `yaml:"redact,omitempty"`
	// LookingFor, when false, keeps that argument out of a tool's schema.
	LookingFor *bool `yaml:"looking_for,omitempty"`
	// StructuredContent is "fold" or "keep".
	StructuredContent string `yaml:"structured_content,omitempty"`

	SmartJSONCompression *bool `yaml:"smart_json_compression,omitempty"`
	HTMLToText           *bool `yaml:"html_to_text,omitempty"`
	MarkdownToText       *bool `yaml:"markdown_to_text,omitempty"`
	TextCompression      *bool `yaml:"text_compression,omitempty"`
}

// Named returns the policy that runs one strategy on everything.
func Named(strategy string) Policy {
	return Policy{Rule: Rule{Strategy: strategy}}
}

// For returns the settings of one tool.
func (p Policy) For(server, tool string) Rule {
	return p.Servers[server].Tools[tool].Over(p.Servers[server].Rule).Over(p.Rule).Over(Rule{Strategy: "default"})
}

// Rules yields the settings in force at the top, for each server and for each
// tool that the policy names.
func (p Policy) Rules() iter.Seq[Rule] {
	return func(yield func(Rule) bool) {
		if !yield(p.For("", "")) {
			return
		}
		for server, rule := range p.Servers {
			for _, tool := range append(slices.Collect(maps.Keys(rule.Tools)), "") {
				if !yield(p.For(server, tool)) {
					return
				}
			}
		}
	}
}

// Over returns r with its unset keys taken from base.
func (r Rule) Over(base Rule) Rule {
	return Rule{
		Strategy:             cmp.Or(r.Strategy, base.Strategy),
		Threshold:            cmp.Or(r.Threshold, base.Threshold),
		Redact:               cmp.Or(r.Redact, base.Redact),
		LookingFor:           cmp.Or(r.LookingFor, base.LookingFor),
		StructuredContent:    cmp.Or(r.StructuredContent, base.StructuredContent),
		SmartJSONCompression: cmp.Or(r.SmartJSONCompression, base.SmartJSONCompression),
		HTMLToText:           cmp.Or(r.HTMLToText, base.HTMLToText),
		MarkdownToText:       cmp.Or(r.MarkdownToText, base.MarkdownToText),
		TextCompression:      cmp.Or(r.TextCompression, base.TextCompression),
	}
}

// Redacts reports whether results must not pass unredacted.
func (r Rule) Redacts() bool { return isOn(r.Redact) }

func isOn(setting *bool) bool  { return setting != nil && *setting }
func isOff(setting *bool) bool { return setting != nil && !*setting }
