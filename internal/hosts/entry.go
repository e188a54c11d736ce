package hosts

import (
	"os"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsonc"
)

// An entry is one server in a file. Its Key is the server's name.
type entry struct {
	*jsonc.Node
	project string // the folder that it is for, among Claude Code's projects
}

func (f *file) entries() []entry {
	var entries []entry
	add := func(servers *jsonc.Node, project string) {
		for _, n := range servers.Of(jsonc.Object) {
			if n.Kind == jsonc.Object {
				entries = append(entries, entry{n, project})
			}
		}
	}
	for _, path := range f.serverPaths {
		star := slices.Index(path, "*")
		if star < 0 {
			add(f.root.Get(path...), "")
			continue
		}
		for _, project := range f.root.Get(path[:star]...).Of(jsonc.Object) {
			add(project.Get(path[star+1:]...), project.Key)
		}
	}
	return entries
}

func (e entry) args() []string { return e.Get("args").Strings() }

// flags returns the arguments that are tare's own.
func (e entry) flags() []string {
	args := e.args()
	if dash := slices.Index(args, "--"); dash >= 0 {
		return args[:dash]
	}
	return args
}

// flag returns the values of one of tare's flags.
func (e entry) flag(name string) []*jsonc.Node {
	var values []*jsonc.Node
	flags := e.flags()
	for i := 1; i < len(flags); i++ {
		if flags[i-1] == name {
			values = append(values, e.Get("args").Children[i])
		}
	}
	return values
}

// receiptKey names the entry in a receipt. Its --name outlasts a change of its key.
func (e entry) receiptKey() string {
	name := e.Key
	if names := e.flag("--name"); e.runsTare() && names != nil {
		name = names[0].Text
	}
	return strings.TrimPrefix(e.project+"\n"+name, "\n")
}

func (e entry) runsTare() bool { return isTare(e.Get("command").String()) }

// isTare reports whether a program is tare, or this program under another name.
func isTare(program string) bool {
	name := func(path string) string {
		return strings.TrimSuffix(path[strings.LastIndexAny(path, `/\`)+1:], ".exe")
	}
	return name(program) == "tare" || name(program) == name(os.Args[0])
}
