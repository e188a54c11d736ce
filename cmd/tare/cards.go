package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/replay/history"
	"github.com/tare/tare/strategies"
	"github.com/tare/tare/strategies/cards"
)

func cardsCommand() *cobra.Command {
	var budget int
	cmd := &cobra.Command{
		Use:   "cards TRANSCRIPT",
		Short: "Print a session as fact cards",
		Long: `Print a transcript or cassette as fact cards: the user's requests, decisions,
changed files, errors, open items, and exact ids and paths. They are extracted
by rule, with no model. Each card has a handle that 'tare expand' opens, so the
session's text is kept in tare's store.`,
		Example: `  tare cards session.jsonl
  tare cards session.jsonl --budget 2000`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("budget") && budget < cards.MinBudget {
				return usagef("--budget is %d, and must be at least %d tokens", budget, cards.MinBudget)
			}
			s, err := store.Default()
			if err != nil {
				return err
			}
			defer s.Close()
			text, warnings, err := history.CardsOf(args[0], budget, strategies.Env{Counter: tokens.Counter{}, Store: s.Originals(store.Local)})
			if warnAll(cmd, warnings); err == nil {
				_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			}
			return err
		},
	}
	cmd.Flags().IntVar(&budget, "budget", 0, "use at most `N` tokens (default: 14% of the session, or more if its requests need it)")
	return cmd
}
