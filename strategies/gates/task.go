package gates

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// A Size is how large the agent expects a task to be.
type Size string

// The sizes.
const (
	Small  Size = "small"
	Medium Size = "medium"
	Large  Size = "large"
	Huge   Size = "huge"
)

// Sizes returns the sizes, smallest first.
func Sizes() []Size { return []Size{Small, Medium, Large, Huge} }

// UnmarshalText refuses a size that is not one of [Sizes].
func (s *Size) UnmarshalText(text []byte) error {
	if !slices.Contains(Sizes(), Size(text)) {
		return fmt.Errorf("unknown task size %q (known: %v)", text, Sizes())
	}
	*s = Size(text)
	return nil
}

// assumed returns what a task of this size is taken to need until one is measured.
func (s Size) assumed() measurement {
	switch s {
	case Small:
		return measurement{0.5, time.Minute}
	case Medium:
		return measurement{2, 3 * time.Minute}
	case Large:
		return measurement{6, 10 * time.Minute}
	default:
		return measurement{12, 20 * time.Minute}
	}
}

// SizeOf returns the size whose fixed cost is nearest, by ratio, to some points.
func SizeOf(points float64) Size {
	sizes := Sizes()
	for i, size := range sizes[:len(sizes)-1] {
		if points < math.Sqrt(size.assumed().points*sizes[i+1].assumed().points) {
			return size
		}
	}
	return Huge
}

// A Task is finished work, with the points that it took from the five-hour window.
type Task struct {
	Size    Size      `json:"size"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"`
	Points  float64   `json:"five_hour_delta_pct"`
}

type measurement struct {
	points float64
	took   time.Duration
}
