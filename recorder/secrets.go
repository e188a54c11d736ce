package recorder

import (
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/recorder/redact"
)

// RedactorFor returns a Redactor that knows the credentials that a server is
// given: in its environment, its command line, its URL and its headers.
func RedactorFor(server wire.Endpoint) redact.Redactor {
	pairs := slices.Concat(os.Environ(), server.Env, server.Command)
	for i, arg := range server.Command {
		if strings.HasPrefix(arg, "--") && !strings.Contains(arg, "=") && i+1 < len(server.Command) && !strings.HasPrefix(server.Command[i+1], "-") {
			pairs = append(pairs, arg+"="+server.Command[i+1])
		}
	}
	var secrets []string
	named := func(fields map[string][]string) {
		for name, values := range fields {
			for _, value := range values {
				value = value[strings.LastIndexByte(value, ' ')+1:] // without a scheme such as Bearer
				if redact.IsSecretVariable(name) || looksIssued(value) {
					secrets = append(secrets, value)
				}
			}
		}
	}
	named(server.Header)
	if u, err := url.Parse(server.URL); err == nil {
		password, _ := u.User.Password()
		named(u.Query())
		named(map[string][]string{"password": {password}, "path": strings.Split(u.Path, "/")})
	}
	return redact.New(pairs).With(secrets...)
}

// looksIssued tells a key from a setting, where its name says nothing.
func looksIssued(value string) bool {
	return len(value) >= 16 && strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
}
