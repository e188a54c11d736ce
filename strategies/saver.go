package strategies

import (
	"fmt"
	"strings"
	"sync"
)

// saver is the [Strategy] of a policy. It runs the definition that the policy
// names, and keeps the promises that hold for all of them.
type saver struct {
	policy    Policy
	env       Env
	expansion expansion // the most that any rule needs
	opened    sync.Pool // of *opened; an idle process lets them go
}

// New returns the strategy that carries out a policy.
func New(policy Policy, env Env) (Strategy, error) {
	if env.JQ == nil {
		env.JQ = JQ
	}
	s := &saver{policy: policy, env: env}
	for rule := range policy.Rules() {
		d, ok := lookup(rule.Strategy)
		if !ok {
			return nil, fmt.Errorf("unknown strategy %q (known: %s)", rule.Strategy, strings.Join(Names(), ", "))
		}
		s.expansion = max(s.expansion, d.expansion)
		for _, t := range rule.toggles() {
			if t.drops {
				s.expansion = max(s.expansion, wholeExpansion)
			}
		}
	}
	return s, nil
}

func (s *saver) ShapeResult(call Call, result Result) (shaped Shaped) {
	rule := s.policy.For(call.Server, call.Tool.Name)
	shaped = Shaped{Result: result, Strategy: rule.Strategy}
	defer func() {
		if fault := recover(); fault != nil {
			shaped.Err = fmt.Errorf("%s failed: %v", rule.Strategy, fault)
		}
	}()

	if rule.Redacts() {
		shaped.Result, shaped.Changed = Withheld(), true // until redaction has succeeded
		call.Arguments = call.Secrets.JSON(call.Arguments)
		if shaped.Result, shaped.Changed = result.redacted(call.Secrets); shaped.Changed {
			shaped.Savings = []Saving{{"redact", s.count(s.env.Host.Shows(result)) - s.count(s.env.Host.Shows(shaped.Result))}}
		}
	}

	d := &draft{saver: s, call: call, rule: rule, method: rule.Strategy, result: shaped.Result}
	for _, t := range rule.toggles() {
		d.rewrite(t.name, t.rewrite)
	}
	definition, _ := lookup(rule.Strategy)
	definition.shape(d)
	if len(d.savings) == 0 {
		return shaped
	}

	original := Original{
		Server: call.Server, Tool: call.Tool.Name, ReadOnly: call.Tool.ReadOnly(),
		Arguments: string(call.Arguments), Strategy: d.method, Result: shaped.Result,
	}
	var handle string
	if len(d.omitted) > 0 {
		handle = original.Handle()
		d.sign(handle)
	}
	if d.saved() <= 0 {
		return shaped
	}
	if handle != "" {
		if err := s.env.Store.Put(handle, original); err != nil {
			shaped.Err = fmt.Errorf("storing the original: %w", err)
			return shaped
		}
	}
	return Shaped{
		Result: d.result, Changed: true, Strategy: rule.Strategy, Handle: handle,
		Savings: append(shaped.Savings, d.savings...),
	}
}

func (s *saver) count(text string) int { return s.env.Counter.Count(text) }
