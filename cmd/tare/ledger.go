package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/prices"
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/replay"
	"github.com/tare/tare/reports/stats"
)

// ledgerFlags say how the ledger's tokens are valued.
type ledgerFlags struct {
	model       string
	turns, toll uint16
}

func (f *ledgerFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.model, "model", "", "price tokens as this `MODEL` (default: the price table's)")
	flags.Uint16Var(&f.turns, "turns", 20, "take a result to stay in context for `N` more requests")
	flags.Uint16Var(&f.toll, "toll", replay.DefaultToll, "charge `N` tokens for each extra round trip")
}

func (f *ledgerFlags) open() (*store.Store, stats.Terms, error) {
	table, err := prices.Load("")
	if err != nil {
		return nil, stats.Terms{}, err
	}
	model := cmp.Or(f.model, table.Default)
	price, known := table.For(model)
	if !known {
		return nil, stats.Terms{}, usagef("no price for the model %q; add it to prices.yaml in tare's data directory", model)
	}
	ledger, err := store.Default()
	return ledger, stats.Terms{Toll: int(f.toll), Model: model, Turns: int(f.turns), PricesDate: table.Date, Price: price}, err
}
