package search

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var patterns = sync.OnceValue(func() (p struct{ name, quoted, number, isoDate, dayFirst, monthFirst *regexp.Regexp }) {
	const month = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?`
	p.name = regexp.MustCompile(`-{0,2}\w+(?:[-_./:@]\w+)+|--\w+|\b\w*(?:[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]|_)\w*`)
	p.quoted = regexp.MustCompile("[\"“`]([^\"”`]{3,80})[\"”`]")
	p.number = regexp.MustCompile(`\b\d{1,3}(?:,\d{3})+\b|\b\d{4,}\b`)
	p.isoDate = regexp.MustCompile(`\b\d{4}-(\d\d)-(\d\d)`)
	p.dayFirst = regexp.MustCompile(`(?i)\b(\d\d?)(?:st|nd|rd|th|\.)? (?:of )?` + month + `\b`)
	p.monthFirst = regexp.MustCompile(`(?i)\b` + month + `\.? (\d\d?)(?:st|nd|rd|th)?\b`)
	return p
})

// exactParts finds what a question spells out, beyond its single words: names,
// quotations, long numbers and dates. Each comes with its usual spellings.
func exactParts(question string) [][]string {
	p := patterns()
	var parts [][]string
	for _, name := range p.name.FindAllString(question, maxTerms) {
		parts = append(parts, []string{name, strings.ToLower(name), strings.ToUpper(name)})
	}
	for _, quoted := range p.quoted.FindAllStringSubmatch(question, maxTerms) {
		parts = append(parts, []string{quoted[1]})
	}
	for _, number := range p.number.FindAllString(question, maxTerms) {
		digits := strings.ReplaceAll(number, ",", "")
		spellings := []string{grouped(digits, ","), grouped(digits, "."), grouped(digits, " ")}
		if digits != number {
			spellings = append(spellings, digits)
		}
		parts = append(parts, spellings)
	}
	for _, m := range p.isoDate.FindAllStringSubmatch(question, maxTerms) {
		month, _ := strconv.Atoi(m[1])
		parts = append(parts, dateSpellings(time.Month(month), m[2]))
	}
	for _, m := range p.dayFirst.FindAllStringSubmatch(question, maxTerms) {
		parts = append(parts, dateSpellings(monthNamed(m[2]), m[1]))
	}
	for _, m := range p.monthFirst.FindAllStringSubmatch(question, maxTerms) {
		parts = append(parts, dateSpellings(monthNamed(m[1]), m[2]))
	}
	return parts
}

func grouped(digits, separator string) string {
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + separator + digits[at:]
	}
	return digits
}

func monthNamed(abbreviation string) time.Month {
	date, _ := time.Parse("Jan", abbreviation)
	return date.Month()
}

// dateSpellings leaves the year out: it is a term of its own.
func dateSpellings(month time.Month, dayOfMonth string) []string {
	day, _ := strconv.Atoi(dayOfMonth)
	const leapYear = 2000
	date := time.Date(leapYear, month, day, 0, 0, 0, 0, time.UTC)
	spellings := []string{fmt.Sprintf("%d月%d日", month, day)}
	for _, layout := range []string{"-01-02", "01/02", "1/2/", "02/01", "02.01.", "02/Jan", "02-Jan", "02 Jan", "2 Jan", "Jan 2", "Jan _2", "Jan 02", "January 2"} {
		spellings = append(spellings, date.Format(layout))
	}
	return spellings
}
