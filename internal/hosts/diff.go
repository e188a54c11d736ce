package hosts

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/tare/tare/internal/jsonc"
	"github.com/tare/tare/recorder/redact"
)

const mask = `"***"`

var (
	// Some hosted servers have their key in the URL's path.
	keyInPath      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^\s"']*/)[\w=%+-]{24,}`) })
	commentedValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([:=]\s*)("[^"\n]*"|'[^'\n]*')`) })
	urlQuery       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^\s?"']*\?)[^\s"']+`) })
	// A name and its value: NAME=value, --name value, Name: Bearer value, or JSON in a string.
	namedValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([\w.-]+)(\\?["']?[ \t]*[=:][ \t]*|[ \t]+)(\\?["']?(?:(?:Bearer|Basic) +)?)([^\s"'\\[{][^\s"'\\]*)`)
	})
)

// diff shows the change. People paste it into bug reports, so both sides are masked first.
func (f *file) diff() string {
	_, text, _ := strings.Cut(string(diff.Diff(f.path, f.original.masked(), f.path, f.masked())), "\n")
	return text
}

// masked returns the text without what may be secret. Any setting can hold a
// key, so a string shows only if it says how a server or a hook is started.
func (d *document) masked() []byte {
	m := masker{source: d.Source}
	if d.root != nil {
		m.walk(d.root, "", false, redact.Redactor{})
	}
	slices.SortFunc(m.values, func(a, b jsonc.Edit) int { return a.Start - b.Start })
	var out strings.Builder
	done, end := 0, len(d.Source)
	for _, value := range append(m.values, jsonc.Edit{Span: jsonc.Span{Start: end, End: end}}) {
		// Between values, only a comment can look like a setting.
		between := string(d.Source[done:value.Start])
		if strings.ContainsAny(between, "#/") {
			between = maskWords(commentedValue().ReplaceAllString(between, "${1}"+mask))
		}
		out.WriteString(between + value.Text)
		done = value.End
	}
	return []byte(redact.Text(out.String()))
}

type masker struct {
	source jsonc.Source
	values []jsonc.Edit
}

func (m *masker) walk(n *jsonc.Node, key string, private bool, own redact.Redactor) {
	shown := []string{
		"command", "args", "url", "httpUrl", "type", "transport", "matcher", "cwd", "env_vars", "bearer_token_env_var",
		"enabled_tools", "includeTools", "include",
	}
	switch {
	case n.Kind == jsonc.Object:
		// A server's arguments may repeat a secret of its env.
		for _, variable := range n.Get("env").Of(jsonc.Object) {
			if redact.IsSecretVariable(variable.Key) {
				own = own.With(variable.Text)
			}
		}
		for _, child := range n.Children {
			m.walk(child, child.Key, private || key == "env" || strings.HasSuffix(key, "headers"), own)
		}
	case n.Kind == jsonc.Array:
		for i, child := range n.Children {
			flag := ""
			if i > 0 {
				flag = n.Children[i-1].Text
			}
			if flag != "--header-env" { // which names a variable, and holds no value
				m.walk(child, key, private || takesSecret(flag), own)
			}
		}
	case private || n.Kind == jsonc.String && !slices.Contains(shown, key):
		m.values = append(m.values, set(n, mask))
	default:
		m.values = append(m.values, set(n, maskWords(own.Text(m.source.Raw(n.Span)))))
	}
}

func takesHeader(flag string) bool { return flag == "-H" || flag == "--header" || flag == "--headers" }

// takesSecret reports whether the word after a flag is a header or a credential.
func takesSecret(flag string) bool {
	return takesHeader(flag) || strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && redact.IsSecretVariable(flag)
}

// maskWords hides the values of variables and credentials in an argument, a shell command or a comment.
func maskWords(text string) string {
	text = keyInPath().ReplaceAllString(urlQuery().ReplaceAllString(text, "${1}***"), "${1}***")
	var out strings.Builder
	for at := namedValue().FindStringSubmatchIndex(text); at != nil; at = namedValue().FindStringSubmatchIndex(text) {
		name, sign, value, end := text[at[2]:at[3]], text[at[4]:at[5]], at[8], at[9]
		out.WriteString(text[:value])
		if closing := strings.IndexAny(text[end:], `"'\`); takesHeader(name) && closing > 0 {
			end += closing
		}
		isVariable := name == strings.ToUpper(name) && strings.Contains(sign, "=")
		if isVariable || takesSecret(name) || redact.IsSecretVariable(name) && strings.TrimSpace(sign) != "" {
			out.WriteString("***")
			value = end
		}
		text = text[value:] // a value that is shown may be the next name
	}
	return out.String() + text
}
