// Package gates decides whether a task fits in what is left of a subscription.
// The usage server and gate replay drive a [Gate] in the same way:
//
//  1. Observe gives it each past reading, and Learn each measured task.
//  2. Decide asks it about the next task.
//
// A gate never reads the clock: a [Reading] carries its time.
package gates

import (
	"fmt"
	"strings"
)

// A Gate advises on tasks. It is not safe for concurrent use.
type Gate interface {
	// Observe takes the readings, oldest first.
	Observe(Reading)
	// Learn takes the finished tasks, oldest first.
	Learn(Task)
	// Decide judges a task that would start at the time of the reading.
	Decide(Reading, Size) Verdict
}

// Default is the gate of a policy that names none.
const Default = "fixed"

// Names returns the gates, simplest first.
func Names() []string { return []string{"none", "fixed", "calibrated"} }

// New returns a gate that has seen nothing yet.
func New(name string) (Gate, error) {
	switch name {
	case "none":
		return none{}, nil
	case "fixed":
		return &fixed{}, nil
	case "calibrated":
		return &calibrated{measured: map[Size][]measurement{}}, nil
	}
	return nil, fmt.Errorf("unknown gate %q (known: %s)", name, strings.Join(Names(), ", "))
}

// A Decision is a gate's advice.
type Decision string

// The decisions. Downgrade asks for a smaller scope or a cheaper model.
const (
	Proceed   Decision = "proceed"
	Downgrade Decision = "downgrade"
	Abort     Decision = "abort"
)

// A Verdict is a decision with its grounds.
type Verdict struct {
	Decision Decision
	Reason   string
	// Weekly is set when the weekly window decided, and not the five-hour one.
	Weekly bool
	// The points that the task is expected to take from each window.
	FiveHourCost, SevenDayCost float64
}

// none lets everything through, and expects it to cost nothing.
type none struct{}

func (none) Observe(Reading) {}
func (none) Learn(Task)      {}

func (none) Decide(Reading, Size) Verdict {
	return Verdict{Decision: Proceed, Reason: "the gate is switched off"}
}
