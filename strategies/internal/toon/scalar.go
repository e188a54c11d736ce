package toon

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/tare/tare/internal/jsontree"
)

const digits = "0123456789"

func (e *encoder) scalar(node *jsontree.Node) {
	switch {
	case node.Kind == '0':
		number := canonical(node.Text)
		e.out, e.exact = append(e.out, number...), e.exact && number == node.Text
	case node.Kind == '"' && e.needsQuotes(node.Text):
		e.quote(node.Text)
	default:
		e.out = append(e.out, node.Text...)
	}
}

// canonical drops the sign of zero, and an exponent where TOON forbids one.
func canonical(number string) string {
	if strings.HasPrefix(number, "-") && strings.Trim(number, "-0.") == "" {
		return "0"
	}
	const longest = 100 // past this, exact arithmetic gets costly
	if !strings.ContainsAny(number, "eE") || len(number) > longest {
		return number
	}
	size, _ := strconv.ParseFloat(number, 64)
	if size = math.Abs(size); size < 1e-6 || size >= 1e21 {
		return number
	}
	value, _ := new(big.Rat).SetString(number)
	places, _ := value.FloatPrec()
	return value.FloatString(places)
}

func (e *encoder) needsQuotes(text string) bool {
	if text == "" || text == "true" || text == "false" || text == "null" || text[len(text)-1] == ' ' ||
		text[0] == ' ' || text[0] == '-' || text[0] == '#' || len(e.out) == 0 && strings.HasPrefix(text, "\uFEFF") {
		return true
	}
	for i := range len(text) {
		switch c := text[i]; c {
		case ':', '"', '\\', '[', ']', '{', '}', e.delimiter:
			return true
		default:
			if c < ' ' {
				return true
			}
		}
	}
	return looksNumeric(text)
}

func looksNumeric(text string) bool {
	rest, ok := cutDigits(strings.TrimPrefix(text, "+"))
	if ok && strings.HasPrefix(rest, ".") {
		rest, ok = cutDigits(rest[1:])
	}
	if ok && len(rest) > 1 && rest[0]|0x20 == 'e' {
		if rest = rest[1:]; rest[0] == '+' || rest[0] == '-' {
			rest = rest[1:]
		}
		rest, ok = cutDigits(rest)
	}
	return ok && rest == ""
}

func cutDigits(text string) (rest string, found bool) {
	rest = strings.TrimLeft(text, digits)
	return rest, len(rest) < len(text)
}

func (e *encoder) key(key string) {
	bare := key != ""
	for i := 0; bare && i < len(key); i++ {
		c := key[i]
		bare = c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' || i > 0 && (c == '.' || '0' <= c && c <= '9')
	}
	if bare {
		e.out = append(e.out, key...)
	} else {
		e.quote(key)
	}
}

// quote differs from JSON's in having no \b or \f.
func (e *encoder) quote(text string) {
	e.out = append(e.out, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"', c == '\\':
			e.out = append(e.out, '\\', c)
		case c >= ' ':
			e.out = append(e.out, c)
		case c == '\n', c == '\r', c == '\t':
			e.out = append(e.out, '\\', "tn--r"[c-'\t'])
		default:
			e.out = fmt.Appendf(e.out, `\u%04x`, c)
		}
	}
	e.out = append(e.out, '"')
}
