package redact

import (
	"bytes"
	"sync"
)

// A rule looks at a place where its keyword's first three bytes stand, in
// either case. It returns the credential, if any. A rule that finds none but
// has ruled out the text up to some point returns the empty span there.
type rule struct {
	keyword string
	match   func(text []byte, at int) span
}

func rules() []rule {
	all := []rule{
		{"://", urlPassword},
		{"BEGIN ", privateKey},
		{"eyJ", webToken},
		{"bearer ", bearer},
		{"authorization", authorization},
		{"cookie", cookie},
		{"-u ", curlUser},
		{"Pwd=", after("Pwd=", isRandom)},
		{"<password>", after("<password>", isRandom)},
	}
	for _, flag := range []string{"--password", "--token", "--secret", "--api-key", "--access-token", "--client-secret"} {
		all = append(all, rule{flag, flagValue(flag)})
	}
	for _, lead := range []string{"&sig=", "-Signature=", "_KEY=", "_KEY_BASE=", "client-key-data: ", `"auth": "`, `"auth":"`} {
		all = append(all, rule{lead, after(lead, isOpaque)})
	}
	for _, ending := range []string{"password", "passwd", "passphrase", "_pass", "_pwd", "secret", "token", "key"} {
		all = append(all, rule{ending, assignment(ending)})
	}
	for _, shape := range []struct {
		body     *class
		least    int
		prefixes []string
	}{
		{keyChars(), 20, []string{"sk-", "glpat-", "github_pat_", "GOCSPX-", "dckr_pat_", "sntrys_", "sntryu_", "tvly-", "glsa_"}},
		{keyChars(), 10, []string{"xoxa-", "xoxb-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-"}},
		{keyChars(), 35, []string{"AIza", "pypi-AgE", "hvs."}},
		{alphanumerics(), 16, []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"}},
		{alphanumerics(), 20, []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}},
		{alphanumerics(), 30, []string{"npm_", "hf_", "gsk_", "xai-", "pplx-", "ntn_", "sbp_", "shpat_", "lin_api_", "dop_v1_", "AGE-SECRET-KEY-"}},
		{newClass(upper + digits), 16, []string{"AKIA", "ASIA"}},
		{newClass(letters + digits + "_-."), 60, []string{"SG.", "ya29."}},
		{newClass(letters + digits + "/"), 30, []string{"hooks.slack.com/services/"}},
	} {
		for _, prefix := range shape.prefixes {
			all = append(all, rule{prefix, prefixed(prefix, shape.body, shape.least)})
		}
	}
	return all
}

// A filter finds the rules worth trying at a place.
type filter struct {
	slots [1 << 14]uint8 // an index in rules; 0 for none
	rules [][]rule
}

var keywords = sync.OnceValue(func() *filter {
	f := &filter{rules: make([][]rule, 1)}
	for _, r := range rules() {
		slot := &f.slots[slotOf(uint32(r.keyword[0])<<16|uint32(r.keyword[1])<<8|uint32(r.keyword[2]))]
		if *slot == 0 {
			*slot = uint8(len(f.rules))
			f.rules = append(f.rules, nil)
		}
		f.rules[*slot] = append(f.rules[*slot], r)
	}
	return f
})

// slotOf hashes the low three bytes, whatever their case.
func slotOf(window uint32) uint32 { return (window | 0x202020) << 8 * 0x9E3779B1 >> 18 }

func findShapes(text []byte) (spans []span) {
	f := keywords()
	var window uint32
	resume := 0
	for i, c := range text {
		window = window<<8 | uint32(c)
		slot := f.slots[slotOf(window)]
		if slot == 0 || i-2 < resume {
			continue
		}
		for _, r := range f.rules[slot] {
			s := r.match(text, i-2)
			resume = max(resume, s.end)
			if s.start < s.end {
				spans = append(spans, s)
				break
			}
		}
	}
	return spans
}

// prefixed matches a vendor's key: a prefix, and so many characters or more.
func prefixed(prefix string, body *class, least int) func([]byte, int) span {
	return func(text []byte, at int) span {
		if !hasPrefix(text[at:], prefix) || !startsWord(text, at) {
			return span{}
		}
		start := at + len(prefix)
		end := body.skip(text, start)
		if end-start < least {
			return span{}
		}
		if isPhrase(text[start:end]) {
			return span{end, end}
		}
		return span{at, end}
	}
}

// isPhrase tells names, such as sk-fading-circle-spinner-large, from keys.
func isPhrase(body []byte) bool {
	return bytes.ContainsAny(body, "-_") && !bytes.ContainsAny(body, upper) && longestRun(body) < 12 && countDigits(body) < 4
}

func longestRun(body []byte) (longest int) {
	for at := 0; at < len(body); at++ {
		end := alphanumerics().skip(body, at)
		longest, at = max(longest, end-at), end
	}
	return longest
}

// webToken matches a JSON Web Token: three parts, the first two of them JSON.
func webToken(text []byte, at int) span {
	if !hasPrefix(text[at:], "eyJ") || !startsWord(text, at) {
		return span{}
	}
	end := keyChars().skip(text, at)
	if !hasPrefix(text[end:], ".eyJ") {
		return span{end, end}
	}
	if end = keyChars().skip(text, end+1); !hasPrefix(text[end:], ".") {
		return span{end, end}
	}
	return span{at, keyChars().skip(text, end+1)}
}

// urlPassword matches the password in scheme://user:password@host, or a token in their place.
func urlPassword(text []byte, at int) span {
	if !hasPrefix(text[at:], "://") {
		return span{}
	}
	start := at + len("://")
	authority := text[start:authorityChars().skip(text, start)]
	colon, end := bytes.IndexByte(authority, ':'), bytes.LastIndexByte(authority, '@')
	if colon < 0 && end > 0 && isOpaque(authority[:end]) {
		return span{start, start + end}
	}
	if colon < 0 || end <= colon+1 || isPlaceholder(authority[colon+1:end]) {
		return span{}
	}
	return span{start + colon + 1, start + end}
}

// privateKey matches the body of a PEM private key, also one that was cut
// short or has its lines numbered.
func privateKey(text []byte, at int) span {
	const longestLabel, longestKey = 48, 16 << 10
	if !hasPrefix(text[at:], "BEGIN ") || !bytes.HasSuffix(text[:at], []byte("-----")) {
		return span{}
	}
	label, _, ok := bytes.Cut(text[at:min(at+longestLabel, len(text))], []byte("-----"))
	if !ok || !bytes.Contains(label, []byte("PRIVATE KEY")) {
		return span{}
	}
	start := at + len(label) + len("-----")
	body, _, _ := bytes.Cut(text[start:min(start+longestKey, len(text))], []byte("-----"))
	// The key runs from its first long stretch of base64 to its last line.
	const leastLine, widestGutter = 16, 24
	var key span
	for i := 0; i < len(body) && (key.end == 0 || i-key.end < widestGutter); i++ {
		end := base64Chars().skip(body, i)
		if line := body[i:end]; len(line) >= leastLine && bytes.ContainsAny(line, upper) && (key.end > 0 || i < 200) {
			if key.end == 0 {
				key.start = i
			}
			key.end = end
		}
		i = end
	}
	if key.end == 0 {
		return span{}
	}
	if closed := hasPrefix(text[start+len(body):], "-----END"); closed {
		key.end = max(key.end, len(bytes.TrimSuffix(bytes.TrimSpace(body[key.start:]), []byte(`\n`)))+key.start)
	}
	if isEscaped(body, key.start) {
		key.start++
	}
	return span{start + key.start, start + key.end}
}

// bearer matches the token after "Bearer".
func bearer(text []byte, at int) span {
	if !hasPrefixFold(text[at:], "bearer ") || !startsWord(text, at) {
		return span{}
	}
	start := at + len("bearer ")
	end := tokenChars().skip(text, start)
	if token := text[start:end]; isRandom(token) || len(token) >= 24 && !isPlaceholder(token) && !isPhrase(token) {
		return span{start, end}
	}
	return span{}
}

// authorization matches the credential of an Authorization header.
func authorization(text []byte, at int) span {
	if !hasPrefixFold(text[at:], "authorization") {
		return span{}
	}
	start, _, ok := valueAfter(text, at+len("authorization"))
	if !ok {
		return span{}
	}
	return credential(text, start)
}

// credential matches what follows the scheme in a header's value.
func credential(text []byte, at int) span {
	for _, scheme := range []string{"bearer ", "basic ", "token "} {
		if hasPrefixFold(text[at:], scheme) {
			start := at + len(scheme)
			if end := tokenChars().skip(text, start); end-start >= leastRandom && !isPlaceholder(text[start:end]) {
				return span{start, end}
			}
		}
	}
	return span{}
}
