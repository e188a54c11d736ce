package redact

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// JSON returns valid JSON without the credentials in its strings, however they
// are escaped. If there are none, it returns data itself.
func (r Redactor) JSON(data []byte) []byte {
	var spans []span
	var name, scratch []byte
	for at := 0; ; {
		literal, ok := nextString(data, at)
		if !ok {
			break
		}
		raw := data[literal.start:literal.end]
		text := raw
		if bytes.IndexByte(raw, '\\') >= 0 {
			scratch = unescape(slices.Grow(scratch[:0], len(raw)), raw)
			text = scratch
		}
		found := r.find(text)
		isMember := string(bytes.TrimSpace(data[at:literal.start-1])) == ":"
		if len(found) == 0 && isMember && isSecretMember(name, text) {
			found = []span{{0, len(text)}}
		}
		place := offsets{raw: raw}
		for _, s := range found {
			spans = append(spans, span{literal.start + place.of(s.start), literal.start + place.of(s.end)})
		}
		name, at = raw, literal.end+1
	}
	if len(spans) == 0 {
		return data
	}
	return replace(data, spans)
}

// nextString finds the content of the first string literal at or after at.
func nextString(data []byte, at int) (span, bool) {
	open := bytes.IndexByte(data[at:], '"')
	if open < 0 {
		return span{}, false
	}
	start := at + open + 1
	for end := start; ; end++ {
		i := bytes.IndexByte(data[end:], '"')
		if i < 0 {
			return span{}, false
		}
		end += i
		backslashes := 0
		for data[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return span{start, end}, true
		}
	}
}

// unescape decodes a literal's content by the same steps as [offsets] takes.
func unescape(out, raw []byte) []byte {
	for {
		i := bytes.IndexByte(raw, '\\')
		if i < 0 {
			return append(out, raw...)
		}
		char, size := escape(raw[i:])
		out = utf8.AppendRune(append(out, raw[:i]...), char)
		raw = raw[i+size:]
	}
}

// escape decodes the escape that raw starts with.
func escape(raw []byte) (char rune, size int) {
	if i := bytes.IndexByte([]byte("nrtbf"), raw[1]); i >= 0 {
		return rune("\n\r\t\b\f"[i]), 2
	}
	char, ok := codeUnit(raw)
	if !ok {
		return rune(raw[1]), 2
	}
	if !utf16.IsSurrogate(char) {
		return char, 6
	}
	low, _ := codeUnit(raw[6:])
	if char = utf16.DecodeRune(char, low); char == utf8.RuneError {
		return char, 6
	}
	return char, 12
}

func codeUnit(raw []byte) (rune, bool) {
	if len(raw) < 6 || raw[0] != '\\' || raw[1] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(raw[2:6]), 16, 16)
	return rune(unit), err == nil
}

// offsets maps rising offsets in a string to offsets in its literal.
type offsets struct {
	raw           []byte
	inRaw, inText int
}

func (o *offsets) of(offset int) int {
	for o.inText < offset {
		rawSize, textSize := 1, 1
		if o.raw[o.inRaw] == '\\' {
			var char rune
			char, rawSize = escape(o.raw[o.inRaw:])
			textSize = utf8.RuneLen(char)
		}
		o.inRaw += rawSize
		o.inText += textSize
	}
	return o.inRaw
}
