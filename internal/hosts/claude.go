package hosts

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/hooked"
	"github.com/tare/tare/internal/jsonc"
)

const (
	usageServer = "tare-usage"
	hookTimeout = 10 // seconds
)

// A hookEvent is an event that `tare hook` answers.
type hookEvent struct{ name, matcher string }

func hookEvents() []hookEvent {
	return []hookEvent{{"UserPromptSubmit", ""}, {"PostToolUse", hooked.Matcher}, {"SessionStart", "compact"}}
}

// A setting is what Claude Code's settings hold for a server, a status line or a hook.
type setting struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []setting `json:"hooks,omitempty"`
	Type    string    `json:"type,omitempty"`
	Command string    `json:"command,omitempty"`
	Args    []string  `json:"args,omitempty"`
	Timeout int       `json:"timeout,omitzero"`
}

func openSettings(scope Scope) (*file, error) {
	path, err := claudeSettings(scope)
	if err != nil {
		return nil, err
	}
	return open(path)
}

// shellWord quotes a word for sh, which runs Claude Code's hooks on every system.
func shellWord(word string) string {
	if word != "" && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789_-./:") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// commandLine returns the shell command that runs tare with those arguments.
func (o Options) commandLine(args ...string) string {
	line := shellWord(filepath.ToSlash(o.Program))
	for _, arg := range args {
		line += " " + shellWord(arg)
	}
	return line
}

// programOf returns the program of a setting whose shell command is that subcommand of tare, or "".
func programOf(setting *jsonc.Node, subcommand string) string {
	program, _, found := strings.Cut(setting.Get("command").String()+" ", " "+subcommand+" ")
	if program = strings.ReplaceAll(strings.Trim(program, `'"`), `'\''`, "'"); found && isTare(program) {
		return program
	}
	return ""
}

// add puts a setting under a path of names, creating what is missing. A last name "" appends to a list.
func (f *file) add(s setting, path ...string) error {
	value, err := json.Marshal(s)
	if err != nil {
		return err
	}
	// Each container that is missing goes around the value.
	at := len(path) - 1
	for ; at >= 0 && f.root.Get(path[:at]...) == nil; at-- {
		if path[at] == "" {
			value = slices.Concat([]byte("["), value, []byte("]"))
		} else {
			value = slices.Concat([]byte("{"+jsonc.Quote(path[at])+":"), value, []byte("}"))
		}
		f.receipt.Created = append(f.receipt.Created, path[:at])
	}
	if at < 0 {
		value, err = jsontext.AppendFormat(nil, value, jsontext.WithIndent("  "))
		return errors.Join(err, f.edit(jsonc.Edit{Text: string(value) + "\n"}))
	}
	parent := f.root.Get(path[:at]...)
	if path[at] == "" && parent.Kind != jsonc.Array {
		return f.errorAt(parent, "%s should be a list", parent.Key)
	} else if path[at] != "" && parent.Kind != jsonc.Object {
		return f.errorAt(parent, "%s should be an object", parent.Key)
	}
	return f.edit(f.Append(parent, path[at], value))
}

func (f *file) isUsageServer(e entry) bool {
	return f.receipt.Usage && e.Key == usageServer && e.runsTare()
}

func (f *file) addUsageServer(o Options) error {
	args := o.withPolicy("usage", "serve")
	for _, e := range f.entries() {
		switch serves := e.runsTare() && slices.Index(e.args(), "usage") == 0; {
		case e.project != "":
		case f.isUsageServer(e) && o.Policy != "" && !slices.Contains(e.args(), o.Policy) && serves:
			return f.edit(set(e.Get("command"), jsonc.Quote(o.Program)), set(e.Get("args"), list(quoteAll(args))))
		case f.isUsageServer(e):
			return f.edit(set(e.Get("command"), jsonc.Quote(o.Program)))
		case serves:
			return nil
		case e.Key == usageServer:
			return f.errorAt(e.Node, "another server has the name %s: rename it", usageServer)
		}
	}
	f.receipt.Usage = true
	return f.add(setting{Type: "stdio", Command: o.Program, Args: args}, "mcpServers", usageServer)
}

// addStatusLine has tare save each usage reading. A status line that was there still draws the line.
func (f *file) addStatusLine(o Options) error {
	line := f.root.Get("statusLine")
	command := line.Get("command")
	switch {
	case line == nil:
		f.receipt.StatusLine = &statusLine{}
		return f.add(setting{Type: "command", Command: o.commandLine("statusline")}, "statusLine")
	case !command.Is(jsonc.String):
		return f.errorAt(line, "statusLine has no command: remove it or give it one")
	case programOf(line, "statusline") == "":
		f.receipt.StatusLine = &statusLine{Earlier: f.Raw(command.Span)}
		return f.edit(set(command, jsonc.Quote(o.commandLine("statusline", "--then", command.Text))))
	case f.receipt.StatusLine != nil:
		return f.edit(o.repoint(command, "statusline"))
	}
	return nil
}

// repoint has a shell command run this tare, with the arguments that it had.
func (o Options) repoint(command *jsonc.Node, subcommand string) jsonc.Edit {
	_, args, _ := strings.Cut(command.Text, " "+subcommand)
	return set(command, jsonc.Quote(o.commandLine(subcommand)+args))
}

// tareHook finds tare's hook for an event, and the group that it stands in.
func (f *file) tareHook(event string) (group, hook *jsonc.Node) {
	for _, group := range f.root.Get("hooks", event).Of(jsonc.Array) {
		for _, hook := range group.Get("hooks").Of(jsonc.Array) {
			if programOf(hook, "hook") != "" {
				return group, hook
			}
		}
	}
	return nil, nil
}

func (f *file) addHooks(o Options) (err error) {
	command := o.commandLine(o.withPolicy("hook")...)
	for _, event := range hookEvents() {
		switch _, hook := f.tareHook(event.name); {
		case hook == nil:
			f.receipt.Hooks = append(f.receipt.Hooks, event.name)
			hooks := []setting{{Type: "command", Command: command, Timeout: hookTimeout}}
			err = f.add(setting{Matcher: event.matcher, Hooks: hooks}, "hooks", event.name, "")
		case !slices.Contains(f.receipt.Hooks, event.name):
		case o.Policy != "":
			err = f.edit(set(hook.Get("command"), jsonc.Quote(command)))
		default:
			err = f.edit(o.repoint(hook.Get("command"), "hook"))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// removeExtras undoes --usage and --hooks. What the user has since replaced stays.
func (f *file) removeExtras() error {
	var errs []error
	if servers := f.root.Get("mcpServers"); f.receipt.Usage && isTare(servers.Get(usageServer, "command").String()) {
		errs = append(errs, f.edit(f.Remove(servers, servers.Get(usageServer))...))
	}
	if line, was := f.root.Get("statusLine"), f.receipt.StatusLine; was != nil && programOf(line, "statusline") != "" {
		if earlier := cmp.Or(was.now(line.Get("command").Text), was.Earlier); earlier != "" {
			errs = append(errs, f.edit(set(line.Get("command"), earlier)))
		} else {
			errs = append(errs, f.edit(f.Remove(f.root, line)...))
		}
	}
	for _, event := range f.receipt.Hooks {
		if group, hook := f.tareHook(event); len(group.Get("hooks").Of(jsonc.Array)) == 1 {
			errs = append(errs, f.edit(f.Remove(f.root.Get("hooks", event), group)...))
		} else if hook != nil {
			errs = append(errs, f.edit(f.Remove(group.Get("hooks"), hook)...))
		}
	}
	slices.SortStableFunc(f.receipt.Created, func(a, b []string) int { return len(b) - len(a) })
	for _, path := range f.receipt.Created {
		switch n := f.root.Get(path...); {
		case n == nil || len(n.Children) > 0:
		case len(path) == 0:
			errs = append(errs, f.edit(jsonc.Edit{Span: jsonc.Span{Start: n.Start, End: min(n.End+len("\n"), len(f.Source))}}))
		default:
			errs = append(errs, f.edit(f.Remove(f.root.Get(path[:len(path)-1]...), n)...))
		}
	}
	f.receipt = receipt{Version: receiptVersion, File: f.path, Servers: f.receipt.Servers}
	return errors.Join(errs...)
}

// now returns the command after --then, as a value, if the user has changed it since install.
func (s statusLine) now(command string) string {
	_, word, found := strings.Cut(command, " --then ")
	text := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(word, "'"), "'"), `'\''`, "'")
	if earlier, _ := jsonc.Parse(s.Earlier); !found || shellWord(text) != word && "'"+text+"'" != word || earlier.String() == text {
		return ""
	}
	return jsonc.Quote(text)
}
