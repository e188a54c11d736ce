package jsonc

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// unescape resolves the escapes of a JSON5 string.
func unescape(raw string) (string, bool) {
	if !strings.Contains(raw, `\`) {
		return raw, true
	}
	var units []uint16 // as JavaScript holds a string, so that escaped surrogates pair up
	for raw != "" {
		r, size := utf8.DecodeRuneInString(raw)
		if raw = raw[size:]; r != '\\' {
			units = utf16.AppendRune(units, r)
			continue
		}
		r, size = utf8.DecodeRuneInString(raw)
		raw = raw[size:]
		switch letter := strings.IndexRune("bfnrtv0", r); {
		case size == 0, '1' <= r && r <= '9', r == '0' && strings.IndexAny(raw[:min(1, len(raw))], "0123456789") == 0:
			return "", false
		case letter >= 0:
			units = append(units, uint16("\b\f\n\r\t\v\x00"[letter]))
		case r == 'x', r == 'u':
			digits := 4
			if r == 'x' {
				digits = 2
			}
			unit, err := strconv.ParseUint(raw[:min(digits, len(raw))], 16, 16)
			if err != nil || len(raw) < digits {
				return "", false
			}
			units, raw = append(units, uint16(unit)), raw[digits:]
		case r == '\r':
			raw = strings.TrimPrefix(raw, "\n")
		case !isLineEnd(r):
			units = utf16.AppendRune(units, r)
		}
	}
	return string(utf16.Decode(units)), true
}

// cutSign splits a number from its sign, which it spells as JSON does.
func cutSign(word string) (sign, rest string) {
	if rest, negative := strings.CutPrefix(word, "-"); negative {
		return "-", rest
	}
	return "", strings.TrimPrefix(word, "+")
}

func notFinite(word string) bool {
	_, word = cutSign(word)
	return word == "Infinity" || word == "NaN"
}

// standardNumber spells a JSON5 number as JSON, keeping its decimal digits.
func standardNumber(word string) (string, bool) {
	sign, word := cutSign(word)
	if hex, ok := strings.CutPrefix(strings.ToLower(word), "0x"); ok {
		value, err := strconv.ParseUint(hex, 16, 64)
		return sign + strconv.FormatUint(value, 10), err == nil
	}
	mantissa, exponent := word, ""
	if e := strings.IndexAny(word, "eE"); e >= 0 {
		mantissa, exponent = word[:e], word[e:]
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if digits := whole + fraction; digits == "" || strings.Trim(digits, "0123456789") != "" {
		return "", false
	}
	number := sign + strings.TrimSuffix(cmp.Or(whole, "0")+"."+fraction, ".") + exponent
	return number, jsontext.Value(number).IsValid()
}
