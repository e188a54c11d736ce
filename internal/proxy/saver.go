package proxy

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jqproc"
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/strategies"
)

// timeLimit is how long a strategy may work on one result or expansion.
const timeLimit = 5 * time.Second

// A Saver runs a policy on live results: it shapes them, stores the originals
// and books what was saved. It is safe for concurrent use.
type Saver struct {
	policy    strategies.Policy
	store     *store.Store
	ledger    *ledger
	timeLimit time.Duration
	bind      func(strategies.Env) strategies.Strategy
	bound     sync.Map // a Strategy for each Caller without its Session
	preload   sync.Once

	warnOfStore, warnOfStrategy func(error)
}

// A Caller is whom a result is shaped for.
type Caller struct {
	Identity string // whose handles these are; store.Local for the user
	Session  string // groups entries in the ledger
	Host     strategies.Host
	// InShell is set for a model that may have no expand_content, but has a shell.
	InShell bool
}

// NewSaver returns a Saver, which must be closed. It calls warn once if the
// store fails, and once if a strategy does.
func NewSaver(policy strategies.Policy, kept *store.Store, warn func(error)) (*Saver, error) {
	for rule := range policy.Rules() {
		if rule.Strategy == "truncate" {
			return nil, ErrTruncate
		}
	}
	if _, err := strategies.New(policy, strategies.Env{}); err != nil {
		return nil, err
	}
	s := &Saver{
		policy: policy, store: kept, timeLimit: timeLimit,
		bind: func(env strategies.Env) strategies.Strategy {
			strategy, _ := strategies.New(policy, env) // checked above
			return strategy
		},
		warnOfStore:    once(warn, "while the store fails, results that need a handle pass unchanged: %w"),
		warnOfStrategy: once(warn, "a result was not shortened: %w"),
	}
	s.ledger = &ledger{store: kept, warn: s.warnOfStore}
	return s, nil
}

// ErrTruncate refuses the one strategy that keeps no original.
var ErrTruncate = errors.New("truncate loses what it cuts, so it exists in replay only; preview keeps the original")

func once(warn func(error), format string) func(error) {
	var warned sync.Once
	return func(err error) { warned.Do(func() { warn(fmt.Errorf(format, err)) }) }
}

// Close writes what is left of the ledger, and closes the store.
func (s *Saver) Close() error {
	s.ledger.flush()
	return s.store.Close()
}

// Strategy returns the policy as it is bound for a caller.
func (s *Saver) Strategy(caller Caller) strategies.Strategy {
	caller.Session = ""
	strategy, ok := s.bound.Load(caller)
	if !ok {
		env := strategies.Env{Counter: tokens.Counter{}, Store: markedStore{s.store.Originals(caller.Identity)}, Host: caller.Host, JQ: jqproc.Run}
		strategy, _ = s.bound.LoadOrStore(caller, s.bind(env))
	}
	return strategy.(strategies.Strategy)
}

// markedStore lets a fault of the store be told from a strategy's own.
type markedStore struct{ strategies.Store }

type storeError struct{ error }

func (m markedStore) Put(handle string, original strategies.Original) error {
	if err := m.Store.Put(handle, original); err != nil {
		return storeError{err}
	}
	return nil
}

// Shape returns what the model is to see of a result, and books it. If the
// strategy fails or runs past its time that is the result itself, unless the
// policy redacts it: then it is withheld.
func (s *Saver) Shape(caller Caller, call strategies.Call, result strategies.Result) strategies.Shaped {
	rule := s.policy.For(call.Server, call.Tool.Name)
	work := func() strategies.Shaped { return s.Strategy(caller).ShapeResult(call, result) }
	var shaped strategies.Shaped
	var err error
	if sizeOf(result) <= smallBytes {
		shaped, err = recovering(work) // too little to take long, and timing it would cost more
	} else {
		shaped, err = within(s.timeLimit, work)
	}
	if err != nil {
		shaped = strategies.Shaped{Result: result, Strategy: rule.Strategy, Err: fmt.Errorf("%s %w", rule.Strategy, err)}
		if rule.Redacts() {
			s.warnOfStrategy(shaped.Err)
			shaped.Result, shaped.Changed = strategies.Withheld(), true
			return shaped
		}
	}
	if fault, ok := errors.AsType[storeError](shaped.Err); ok {
		s.warnOfStore(fault)
	} else if shaped.Err != nil {
		s.warnOfStrategy(fmt.Errorf("%s of %s: %w", call.Tool.Name, call.Server, shaped.Err))
	}
	if caller.InShell && shaped.Handle != "" {
		shaped = withShellHint(shaped, result, rule)
	}
	s.ledger.addCall(caller, call, result, shaped, rule.Redacts())
	return shaped
}

// withShellHint ends a view with the command that opens its handle, at the
// cost of the last saving.
func withShellHint(shaped strategies.Shaped, original strategies.Result, rule strategies.Rule) strategies.Shaped {
	hint := fmt.Sprintf(" [Shell: tare expand %s --query WORDS]", shaped.Handle)
	if sizeOf(shaped.Result)+len(hint) >= sizeOf(original) && !rule.Redacts() {
		return strategies.Shaped{Result: original, Strategy: shaped.Strategy}
	}
	view := shaped.Result.Text()
	shaped.Result = strategies.TextResult(view + hint)
	if last := len(shaped.Savings) - 1; last >= 0 {
		shaped.Savings[last].Tokens -= count(view+hint) - count(view)
	}
	return shaped
}

// Expand answers a call of expand_content, and books it.
func (s *Saver) Expand(caller Caller, arguments jsontext.Value) strategies.Result {
	expanded := s.expand(caller, arguments)
	s.ledger.addExpansion(caller, arguments, expanded)
	return expanded.Result
}

func (s *Saver) expand(caller Caller, arguments jsontext.Value) strategies.Expanded {
	ctx, cancel := context.WithTimeout(context.Background(), s.timeLimit)
	defer cancel()
	// The strategy explains its own deadline better, so it is given time to.
	expanded, err := within(3*s.timeLimit, func() strategies.Expanded { return s.Strategy(caller).Expand(ctx, arguments) })
	if err != nil {
		expanded.Result = strategies.ErrorResult(fmt.Sprintf("The expansion %v. The original is intact: ask for it with raw=true.", err))
	}
	return expanded
}

// recovering returns what work does, or its panic as an error.
func recovering[T any](work func() T) (value T, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("failed: %v", fault)
		}
	}()
	return work(), nil
}

// within is like recovering, but leaves late work to finish unheard.
func within[T any](limit time.Duration, work func() T) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = recovering(work)
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-time.After(limit):
		return none, fmt.Errorf("ran past its limit of %v", limit)
	}
}
