package usage

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/prices"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/transcripts"
	"github.com/tare/tare/replay/quota"
)

// ReplayTranscripts scores the gates on transcripts or imported cassettes, by
// default the user's own, as if limitUSD at API prices filled a five-hour window.
func ReplayTranscripts(limitUSD float64, table prices.Table, paths ...string) (quota.Run, error) {
	if len(paths) == 0 {
		own, err := home.Path("cassettes")
		if err != nil {
			return quota.Run{}, err
		}
		run, err := ReplayTranscripts(limitUSD, table, own)
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("nothing has been imported yet: name the transcripts, such as ~/.claude/projects")
		}
		return run, err
	}
	files, err := recorder.Find(paths...)
	if err != nil {
		return quota.Run{}, err
	}
	catalog := transcripts.NewCatalog(files)
	conversations := map[string]*conversation{}
	var skipped []error
	for _, file := range files {
		for session, err := range catalog.Sessions(file) {
			if err != nil {
				return quota.Run{}, err
			}
			name, _, _ := strings.Cut(cmp.Or(session.Parent, session.Name), "#")
			if conversations[name] == nil {
				conversations[name] = &conversation{}
			}
			conversations[name].add(session, table)
			skipped = append(skipped, session.Warnings...)
		}
	}
	var turns []quota.Turn
	for _, name := range slices.Sorted(maps.Keys(conversations)) {
		turns = append(turns, conversations[name].turns()...)
	}
	return replay(quota.Simulated(turns, limitUSD), skipped)
}

// A conversation is a session with those of its subagents.
type conversation struct {
	prompts  []time.Time
	requests []quota.Request
}

func (c *conversation) add(session *recorder.Session, table prices.Table) {
	for _, event := range session.Events {
		switch u := event.Usage; {
		case event.Time.IsZero():
		case event.Kind == recorder.UserSaid && session.Parent == "":
			c.prompts = append(c.prompts, event.Time)
		case event.Kind == recorder.ModelBilled:
			price, _ := table.For(u.Model)
			usd := price.Request(float64(u.Input), float64(u.CacheWrite), float64(u.CacheRead), float64(u.Output))
			c.requests = append(c.requests, quota.Request{At: event.Time, USD: usd})
		}
	}
}

// turns gives each request to the last prompt before it.
func (c *conversation) turns() []quota.Turn {
	slices.SortFunc(c.prompts, time.Time.Compare)
	slices.SortStableFunc(c.requests, func(a, b quota.Request) int { return a.At.Compare(b.At) })
	var turns []quota.Turn
	prompts := c.prompts
	for _, request := range c.requests {
		for ; len(prompts) > 0 && !prompts[0].After(request.At); prompts = prompts[1:] {
			turns = append(turns, quota.Turn{Asked: prompts[0]})
		}
		if len(turns) == 0 { // the log begins in the middle of the work
			turns = append(turns, quota.Turn{Asked: request.At})
		}
		last := &turns[len(turns)-1]
		last.Requests = append(last.Requests, request)
	}
	return turns
}
