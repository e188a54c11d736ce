package redact

import "bytes"

// These rules find credentials in the commands and requests that agents write.

// leastOpaque is the run of letters and digits that marks a credential where
// its place alone does not.
const leastOpaque = 16

// isOpaque leaves out addresses, which start with 0x.
func isOpaque(value []byte) bool {
	return isRandom(value) && longestRun(value) >= leastOpaque && !hasPrefix(value, "0x")
}

// flagValue matches the value in --password VALUE and --token=VALUE.
func flagValue(flag string) func([]byte, int) span {
	return func(text []byte, at int) span {
		start := at + len(flag)
		if !hasPrefix(text[at:], flag+" ") && !hasPrefix(text[at:], flag+"=") {
			return span{}
		}
		start = quotes().skip(text, start+1)
		end := bareChars().skip(text, start)
		if value := text[start:end]; isRandom(value) && value[0] != '-' && !hasPrefix(value, "id=") { // docker names a secret so
			return span{start, end}
		}
		return span{end, end}
	}
}

// after matches the value that follows a lead, if it looks like a credential.
func after(lead string, isSecret func([]byte) bool) func([]byte, int) span {
	return func(text []byte, at int) span {
		if !hasPrefix(text[at:], lead) {
			return span{}
		}
		start := quotes().skip(text, at+len(lead))
		end := bareChars().skip(text, start)
		if !isSecret(text[start:end]) || hasPrefix(text[end:], "(") || bytes.HasSuffix(text[:at], []byte("PUBLIC")) {
			return span{end, end}
		}
		return span{start, end}
	}
}

// curlUser matches the password in -u user:password, on a line that runs curl.
func curlUser(text []byte, at int) span {
	const nearby = 200
	if !hasPrefix(text[at:], "-u ") || !bytes.Contains(text[max(0, at-nearby):at], []byte("curl ")) {
		return span{}
	}
	colon := bareChars().skip(text, quotes().skip(text, at+len("-u ")))
	if !hasPrefix(text[colon:], ":") {
		return span{}
	}
	if end := bareChars().skip(text, colon+1); end > colon+1 && !isPlaceholder(text[colon+1:end]) {
		return span{colon + 1, end}
	}
	return span{}
}

// cookie matches the pairs of a Cookie or Set-Cookie header, from the first
// random value to the last.
func cookie(text []byte, at int) (found span) {
	if !hasPrefixFold(text[at:], "cookie") {
		return span{}
	}
	at, _, ok := valueAfter(text, at+len("cookie"))
	for ok {
		equals := keyChars().skip(text, at)
		if !hasPrefix(text[equals:], "=") {
			break
		}
		end := bareChars().skip(text, equals+1)
		if isOpaque(text[equals+1 : end]) {
			if found.end == 0 {
				found.start = equals + 1
			}
			found.end = end
		}
		at, ok = end+len("; "), hasPrefix(text[end:], "; ")
	}
	if found.end == 0 {
		return span{min(at, len(text)), min(at, len(text))}
	}
	return found
}
