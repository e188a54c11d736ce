package hosts

// Settings is what Claude Code's settings say of tare.
type Settings struct {
	File          string
	StatusLine    string   // the program that draws it, if that is a tare
	Hook          string   // the program of tare's hooks, if any
	MissingEvents []string // those without the hook
	HooksDisabled bool
}

// ClaudeSettings reads Claude Code's settings.
func ClaudeSettings(scope Scope) (Settings, error) {
	f, err := openSettings(scope)
	if err != nil {
		return Settings{}, err
	}
	s := Settings{
		File: f.path, StatusLine: programOf(f.root.Get("statusLine"), "statusline"),
		HooksDisabled: f.root.Get("disableAllHooks").String() == "true",
	}
	for _, event := range hookEvents() {
		if _, hook := f.tareHook(event.name); hook != nil {
			s.Hook = programOf(hook, "hook")
		} else {
			s.MissingEvents = append(s.MissingEvents, event.name)
		}
	}
	return s, nil
}
