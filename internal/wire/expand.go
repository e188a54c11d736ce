package wire

import (
	"fmt"
	"os"
	"strings"
)

// Expand replaces ${NAME} and ${NAME:-default} with the environment's values.
// A variable that is unset or empty and has no default is an error, since
// the server would only refuse what came of it, and say less about why.
func Expand(text string) (string, error) {
	var out strings.Builder
	for {
		before, rest, opens := strings.Cut(text, "${")
		variable, after, closes := strings.Cut(rest, "}")
		if !opens || !closes {
			return out.String() + text, nil
		}
		name, value, hasDefault := strings.Cut(variable, ":-")
		if set := os.Getenv(name); set != "" {
			value = set
		} else if !hasDefault {
			return "", fmt.Errorf("the environment variable %s is not set", name)
		}
		out.WriteString(before + value)
		text = after
	}
}
