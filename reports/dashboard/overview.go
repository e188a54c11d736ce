package dashboard

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/internal/usage"
	"github.com/tare/tare/reports/stats"
)

const (
	recentCalls = 50
	// A period of few entries is drawn from the entries themselves, in so many
	// stretches. A longer one is drawn by day, so its length costs nothing.
	fewEntries = 10_000
	stretches  = 200
)

// Sources are what the page shows.
type Sources struct {
	Ledger *store.Store
	Terms  stats.Terms
	Usage  usage.History
}

// An overview is all that the page shows, but for a call's text.
type overview struct {
	Today    stats.Figures  `json:"today"`
	All      stats.Figures  `json:"all"`
	Period   stats.Stats    `json:"period"`
	Fix      string         `json:"fix"`
	Timeline []point        `json:"timeline"`
	Recent   []call         `json:"recent"`
	Usage    usage.Forecast `json:"usage"`
}

// A point is the tokens of the period up to a time.
type point struct {
	At       time.Time `json:"at"`
	Original int64     `json:"original"`
	Net      int64     `json:"net"`
}

type call struct {
	ID       int64      `json:"id"`
	At       time.Time  `json:"at"`
	Kind     store.Kind `json:"kind"`
	Name     string     `json:"name"`
	Original int        `json:"original"`
	Shown    int        `json:"shown"`
	Net      int        `json:"net"`
	Spilled  bool       `json:"spilled"`
	HasView  bool       `json:"has_view"`
}

// overview covers the last "days" days, today included; every day if that is 0.
func (s Sources) overview(query url.Values) (o overview, err error) {
	now, since := time.Now(), time.Time{}
	days, err := strconv.ParseUint(query.Get("days"), 10, 16)
	if err != nil {
		return o, refusal{errors.New("days must be a whole number"), http.StatusBadRequest}
	}
	if days > 0 {
		since = store.Midnight(now).AddDate(0, 0, 1-int(days))
	}
	if o.Period, err = stats.Read(s.Ledger, since, s.Terms); err != nil {
		return o, err
	}
	o.Fix, o.All, o.Usage = o.Period.Fix(), o.Period.Figures, s.forecast(now)
	for _, day := range o.Period.Days {
		if day.Name == now.Format(time.DateOnly) {
			o.Today = day.Figures
		}
	}
	if days > 0 {
		all, err := s.Ledger.DayTotals(time.Time{})
		if err != nil {
			return o, err
		}
		o.All = s.Terms.Sum(all...)
	}
	if o.Timeline, err = s.timeline(o.Period); err != nil {
		return o, err
	}
	recent, err := s.Ledger.Recent(recentCalls)
	for _, e := range recent {
		o.Recent = append(o.Recent, call{e.ID, e.At, e.Kind, e.Server + "/" + e.Tool, e.Original, e.Shown, s.Terms.Net(e.Entry), e.Spilled, e.HasView})
	}
	return o, err
}

// timeline starts at zero, and has no points if the period has no entries.
func (s Sources) timeline(period stats.Stats) (points []point, err error) {
	add := func(start, end time.Time, f stats.Figures) {
		if points == nil {
			points = []point{{At: start}}
		}
		last := points[len(points)-1]
		points = append(points, point{end, last.Original + f.Original, last.Net + f.Net})
	}
	if period.Calls+period.Expansions <= fewEntries {
		totals, err := s.Ledger.Stretches(period.Since, stretches)
		for _, total := range totals {
			add(total.End, total.End, s.Terms.Sum(total))
		}
		return points, err
	}
	for _, day := range period.Days {
		start, err := time.ParseInLocation(time.DateOnly, day.Name, time.Local)
		if err != nil {
			return nil, err
		}
		add(start, start.AddDate(0, 0, 1).Add(-time.Second), day.Figures)
	}
	return points, nil
}

// forecast tells a fault in the usage history as a note, since the savings don't depend on it.
func (s Sources) forecast(now time.Time) usage.Forecast {
	past, err := s.Usage.Since(now.Add(-usage.Week))
	if err != nil {
		return usage.Forecast{Note: err.Error()}
	}
	return past.Forecast(now)
}

// A view is the text behind a call.
type view struct {
	Arguments string `json:"arguments"`
	Original  string `json:"original"`
	Shown     string `json:"shown"`
}

func (s Sources) view(query url.Values) (view, error) {
	id, err := strconv.ParseInt(query.Get("id"), 10, 64)
	if err != nil {
		return view{}, refusal{errors.New("id must be a whole number"), http.StatusBadRequest}
	}
	kept, err := s.Ledger.ViewOf(id)
	if err != nil {
		return view{}, err
	}
	if kept == nil {
		return view{}, refusal{errors.New("this call's text is no longer kept"), http.StatusNotFound}
	}
	return view(*kept), nil
}
