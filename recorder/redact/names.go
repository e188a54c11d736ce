package redact

import (
	"bytes"
	"slices"
	"strings"
)

// IsSecretVariable reports whether the name of an environment variable, a
// header or a flag says that its value is a credential.
func IsSecretVariable(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	if len(words) == 0 || name == "PWD" {
		return false
	}
	switch last := words[len(words)-1]; last {
	case "file", "path", "dir", "sock", "url", "uri", "endpoint", "id", "name", "type", "mode", "limit", "budget":
		return false
	case "auth", "authorization", "cookie", "pass", "pwd", "pat", "key", "keys":
		return !slices.Contains(words, "public")
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return hasAnySuffix(word, "token", "secret", "password", "passwd", "passphrase", "apikey", "credential", "credentials")
	})
}

// isSecretName is stricter than [IsSecretVariable], since in a result most
// keys and tokens are not secret: nextPageToken, sort_key.
func isSecretName(name []byte) bool {
	const longest = 64
	var folded [longest]byte
	plain := folded[:0]
	for _, c := range name[max(0, len(name)-longest):] {
		if c != '_' && c != '-' {
			plain = append(plain, c|0x20)
		}
	}
	if bytes.HasSuffix(name, []byte("_TOKEN")) {
		return !hasAnySuffix(string(plain), "pagetoken", "nexttoken", "continuationtoken")
	}
	return bytes.HasSuffix(name, []byte("_PASS")) || bytes.HasSuffix(name, []byte("_PWD")) || hasAnySuffix(string(plain), "password", "passwd", "passphrase", "secret",
		"apikey", "secretkey", "accesskey", "privatekey", "accountkey",
		"accesstoken", "idtoken", "refreshtoken", "authtoken", "apitoken", "sessiontoken", "bottoken", "privatetoken")
}

// isPlainToken reports whether text ends in the name "token", which lexers and
// currencies use too, so that the value must look the part.
func isPlainToken(text []byte) bool {
	at := len(text) - len("token")
	return at >= 0 && hasPrefixFold(text[at:], "token") && (at == 0 || !keyChars()[text[at-1]] || isEscaped(text, at-1))
}

func hasAnySuffix(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}

// isSecretMember judges a JSON member whose value is a string.
func isSecretMember(name, value []byte) bool {
	if len(value) < leastRandom || len(name) < len("token") {
		return false
	}
	if hasPrefixFold(name, "authorization") {
		return credential(value, 0).end > 0
	}
	return quotedChars().skip(value, 0) == len(value) && isRandom(value) &&
		(isSecretName(name) || isPlainToken(name) && isOpaque(value))
}

// assignment matches the value in NAME=value and "name": "value", where the
// name has this ending.
func assignment(ending string) func([]byte, int) span {
	return func(text []byte, at int) span {
		if !hasPrefixFold(text[at:], ending) {
			return span{}
		}
		nameEnd := at + len(ending)
		start, quoted, ok := valueAfter(text, nameEnd)
		plain := ok && isPlainToken(text[:nameEnd])
		if !ok || !plain && !isSecretName(text[:nameEnd]) {
			return span{}
		}
		chars := bareChars()
		if quoted {
			chars = quotedChars()
		}
		const longest = 4 << 10
		end := chars.skip(text[:min(start+longest, len(text))], start)
		// Unquoted, it may be code: password = sha256(input), key = config.v2.key.
		isCode := !quoted && (hasPrefix(text[end:], "(") || hasPrefix(text[end:], "[") || text[start-1] == ' ' && isExpression(text[start:end]))
		if isCode || !isRandom(text[start:end]) || plain && !isOpaque(text[start:end]) {
			return span{end, end}
		}
		return span{start, end}
	}
}

func isExpression(value []byte) bool { return bytes.ContainsAny(value, "._") && countDigits(value) < 4 }

// valueAfter finds the value that follows a name and a sign of assignment.
// Quotes may be escaped, as in JSON held by a string.
func valueAfter(text []byte, at int) (start int, quoted, ok bool) {
	at = blanks().skip(text, quotes().skip(text, at))
	if at == len(text) || text[at] != ':' && text[at] != '=' {
		return 0, false, false
	}
	if hasPrefix(text[at:], ":=") || hasPrefix(text[at:], "=>") {
		at++
	}
	at = blanks().skip(text, at+1)
	start = quotes().skip(text, at)
	return start, start > at, start == at || text[start-1] != '\\'
}

// leastRandom is the length under which a value is not taken for a credential.
const leastRandom = 8

// isRandom tells a credential from a word or a placeholder.
func isRandom(value []byte) bool {
	return len(value) >= leastRandom && countDigits(value) > 0 && bytes.ContainsAny(value, letters) && !isPlaceholder(value)
}

// isPlaceholder recognises $PASSWORD, <password>, {{password}} and YOUR_TOKEN.
func isPlaceholder(value []byte) bool {
	return bytes.ContainsAny(value[:1], "<{[*") || hasPrefix(value, "${") || hasPrefixFold(value, "your") ||
		value[0] == '$' && !bytes.ContainsAny(value, lower)
}
