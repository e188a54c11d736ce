package reports

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
)

// Count writes a whole number with its thousands marked.
func Count[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Percent writes a percentage to one place.
func Percent(pct float64) string { return tenths(pct) + "%" }

// Dollars writes money to the cent, or finer if it is less.
func Dollars(usd float64) string {
	sign, places := "", 2
	if size := math.Abs(usd); 0.00005 <= size && size < 0.01 {
		places = 4
	}
	if usd <= -0.00005 {
		sign = "-"
	}
	return fmt.Sprintf("%s$%.*f", sign, places, math.Abs(usd))
}

func tenths(v float64) string {
	if math.Abs(v) < 0.05 {
		v = 0 // not "-0.0"
	}
	return strconv.FormatFloat(v, 'f', 1, 64)
}

// Share writes part as a percentage of whole.
func Share[N int | int64](part, whole N) string {
	if whole == 0 {
		return "-"
	}
	return Percent(100 * float64(part) / float64(whole))
}

// short writes a count for a chart: 950, 12.5k, 1.2M.
func short(n float64) string {
	value, prefix := humanize.ComputeSI(math.Round(n))
	return strconv.FormatFloat(math.Round(10*value)/10, 'f', -1, 64) + prefix
}

// Plural writes a count with its noun.
func Plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}
