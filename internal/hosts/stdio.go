package hosts

import (
	"errors"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsonc"
)

// wrapCommand turns `npx -y server` into `tare proxy --name N -- npx -y server`.
// The server's own words stay as written, so the host expands the same variables.
func (f *file) wrapCommand(e entry, o Options) (wrapping, []jsonc.Edit, error) {
	command, args := e.Get("command"), e.Get("args")
	program, _, spaced := strings.Cut(command.Text, " ")
	switch {
	case command.Kind != jsonc.String || command.Text == "":
		return wrapping{}, nil, errors.New("its command is not a program's name")
	case args != nil && args.Kind != jsonc.Array:
		return wrapping{}, nil, errors.New("its args are not a list")
	case spaced && (!strings.ContainsAny(program, `/\`) || strings.Contains(command.Text, " -")):
		return wrapping{}, nil, errors.New("its command holds arguments: move them to args")
	case e.Get("sandboxEnabled").String() == "true":
		return wrapping{}, nil, errors.New("it runs in a sandbox, where tare could not keep originals")
	}
	words := append(quoteAll(append(o.flags(e.Key), "--")), f.Raw(command.Span))
	edits := []jsonc.Edit{set(command, jsonc.Quote(o.Program))}
	if args == nil {
		return wrapping{NoArgs: true}, append(edits, f.insert(e.Node, command, "args", list(words))), nil
	}
	return wrapping{}, append(edits, f.Prepend(args, words...)), nil
}

// unwrapCommand takes the server's command from the entry as it stands now, so later edits to it are kept.
func (f *file) unwrapCommand(e entry, w wrapping) ([]jsonc.Edit, error) {
	args, program := e.Get("args"), len(e.flags())+1
	words := args.Of(jsonc.Array)
	if program >= len(words) {
		return nil, errors.New("no command follows -- in its args")
	}
	edits := []jsonc.Edit{set(e.Get("command"), f.Raw(words[program].Span))}
	if w.NoArgs && program == len(words)-1 {
		return append(edits, f.remove(e.Node, args)...), nil
	}
	return append(edits, f.Remove(args, words[:program+1]...)...), nil
}

func quoteAll(words []string) []string {
	quoted := slices.Clone(words)
	for i, word := range words {
		quoted[i] = jsonc.Quote(word)
	}
	return quoted
}

func list(values []string) string { return "[" + strings.Join(values, ", ") + "]" }
