package redact

import (
	"bytes"
	"sync"
)

const (
	upper   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lower   = "abcdefghijklmnopqrstuvwxyz"
	letters = upper + lower
	digits  = "0123456789"
)

// A class is a set of bytes.
type class [256]bool

var (
	alphanumerics  = lazyClass(letters + digits)
	keyChars       = lazyClass(letters + digits + "_-")
	base64Chars    = lazyClass(letters + digits + "+/=")
	tokenChars     = lazyClass(letters + digits + "_-+/=.~")
	bareChars      = lazyClass(letters + digits + "_-+/=.~!@#$%^*")
	quotedChars    = lazyClass(letters + digits + "_-+/=.~!@#$%^*&()[]{}<>?:;,|")
	authorityChars = lazyClass(letters + digits + "_-+=.~!@$%^*&():;")
	quotes         = lazyClass(`"'\`)
	blanks         = lazyClass(" \t")
)

func lazyClass(members string) func() *class {
	return sync.OnceValue(func() *class { return newClass(members) })
}

func newClass(members string) *class {
	var c class
	for _, member := range []byte(members) {
		c[member] = true
	}
	return &c
}

// skip returns where the run of the class's bytes that starts at at ends.
func (c *class) skip(text []byte, at int) int {
	for at < len(text) && c[text[at]] {
		at++
	}
	return at
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func hasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && bytes.EqualFold(text[:len(prefix)], []byte(prefix))
}

// startsWord allows for what ends in a letter or digit yet parts words: \n in
// JSON held by a string, %3D in a URL, and a terminal's colour code.
func startsWord(text []byte, at int) bool {
	return at == 0 || !alphanumerics()[text[at-1]] || isEscaped(text, at-1) || at >= 3 && text[at-3] == '%' ||
		text[at-1] == 'm' && bytes.IndexByte(text[max(0, at-8):at], 0x1b) >= 0
}

func isEscaped(text []byte, at int) bool { return at > 0 && text[at-1] == '\\' }

func countDigits(text []byte) (n int) {
	for _, c := range text {
		if '0' <= c && c <= '9' {
			n++
		}
	}
	return n
}
