package reads

import (
	"strings"
	"testing"
)

func TestMayBeFile(t *testing.T) {
	const data = `{"name": "shop"}`
	tests := strings.Repeat("ok 1 adds up\n", 5)
	for _, test := range []struct {
		tool, arguments, text string
		want                  bool
	}{
		{"anything", `{"target":"package.json"}`, data, true},
		{"search", `{"path":"package.json"}`, data, true},
		{"open", `{"filePath":"Makefile"}`, data, true},
		{"x", `{"uri":"file:///etc/app"}`, data, true},
		{"x", `{"items":[{"name":"C:\\app\\config"}]}`, data, true},
		{"x", `{"name":".eslintrc"}`, data, true},
		{"git_show", `{"object":"HEAD:Makefile"}`, data, true},
		{"read", `{"path":"data.js"}`, `{"a":"x\ny"}`, true},
		{"drive_read_file", `{"id":"1a2b"}`, data, true},
		{"fetch", `{"url":"https://example.com/raw/main.py?x=1"}`, data, true},
		{"run", `{"command":"cd app && cat config"}`, data, true},
		{"run", `{"command":"sed -n 1,5p results.tap"}`, tests, true},
		{"run", `{"command":["bash","-lc","git show HEAD:README"]}`, data, true},
		{"run", `{"command":"python -c \"print(open('a.json').read())\""}`, data, true},
		{"run", `{"command":"jq . config"}`, data, true},
		{"run", `{"command":"ls | xargs cat"}`, data, true},
		{"batch", `{"commands":[{"command":"cat config"}]}`, data, true},
		{"batch", `{"commands":["ls | wc -l","cat config"]}`, data, true},
		{"x", `{"input":[{"path":"Makefile"}]}`, data, true},
		{"git_diff", `{"paths":["a.go"]}`, "+x", true},

		{"git_diff", `{"path":"/repo","paths":["a.go"]}`, `{"diff":"+x\n-y"}`, false},
		{"list_directory", `{"path":"/srv/app"}`, data, false},
		{"fetch", `{"url":"https://example.com/docs/index.html"}`, "<p>", false},
		{"list_issues", `{"repo":"next.js"}`, data, false},
		{"read_document", `{"path":"paper.pdf"}`, data, false},
		{"run", `{"command":"docker logs web | tail -100"}`, data, false},
		{"run", `{"command":"flake8 a.py"}`, strings.Repeat("a.py:1:80: E501 line too long\n", 5), false},
		{"run", `{"command":"mocha test.js"}`, tests, false},
	} {
		if got := MayBeFile(test.tool, []byte(test.arguments), test.text); got != test.want {
			t.Errorf("%s %s: got %t", test.tool, test.arguments, got)
		}
	}
}
