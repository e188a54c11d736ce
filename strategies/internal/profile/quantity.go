package profile

import (
	"strconv"
	"strings"
)

// A quantity is a cell that can be compared with others of its scale.
type quantity struct {
	scale  string // a currency, or a date's time zone
	number float64
	text   string // decides where a float64 cannot: dates, and very long numbers
	row    int
}

func quantityOf(cell string, row int) (quantity, bool) {
	if zone, ok := zoneOf(cell); ok {
		return quantity{scale: "date" + zone, text: strings.TrimSuffix(cell, zone), row: row}, true
	}
	q := quantity{row: row}
	for _, currency := range []string{"$", "£"} { // in these a comma is never a decimal point
		if digits, ok := strings.CutPrefix(cell, currency); ok {
			q.scale, cell = currency, strings.ReplaceAll(digits, ",", "")
		}
	}
	var ok bool
	if q.number, ok = Number(cell); q.number > 1<<53 {
		q.text = cell
	}
	return q, ok
}

// zoneOf returns what follows a date and its time, such as "Z" or " PM", if
// they are written so that they sort as text.
func zoneOf(cell string) (zone string, ok bool) {
	const date = len("2006-01-02")
	if len(cell) < date || cell[4] != '-' || cell[7] != '-' || !isDigit(rune(cell[0])) || !isDigit(rune(cell[9])) {
		return "", false
	}
	if len(cell) == date {
		return "", true
	}
	clock := cell[date+1:]
	return strings.TrimLeft(clock, "0123456789:."), strings.IndexByte(clock, ':') == len("15")
}

func (q quantity) exceeds(other quantity) bool {
	return q.number > other.number || q.number == other.number && q.text > other.text
}

// Number reads a cell that is a plain decimal number.
func Number(cell string) (float64, bool) {
	if cell == "" || strings.ContainsFunc(cell, func(r rune) bool { return !isDigit(r) && r != '.' && r != '-' && r != '+' && r|0x20 != 'e' }) {
		return 0, false
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
