package replay

import (
	"context"
	"slices"

	"github.com/tare/tare/replay/history"
)

// scoreHistory adds a row for each way of compressing the session's past.
func (s *sessionRun) scoreHistory(ctx context.Context, t *timeline) error {
	if len(s.options.History) == 0 {
		return nil
	}
	scores, err := history.Scores(ctx, s.session, s.options.History, memoCounter{s.tokens})
	for _, score := range scores {
		// The past would have been read from the cache. What stands in for it is
		// written to the cache anew, and so is everything behind it.
		turn := t.readers[slices.Index(s.session.Calls, score.Last)]
		before := float64(score.Original+score.Behind) * s.tariff.cached[turn]
		after := s.tariff.dollars(turn, expense{context: score.Kept + score.Behind + score.Fetched, trips: score.Trips})
		s.rows.History = append(s.rows.History, HistoryRow{
			Input: s.input, Session: s.session.Name, Strategy: score.Strategy, Original: score.Original, Kept: score.Kept,
			Values: score.Values, InView: score.InView, OneSearch: score.OneSearch,
			Requests: score.Requests, RequestsKept: score.RequestsKept, SavedUSD: before - after,
		})
	}
	return err
}
