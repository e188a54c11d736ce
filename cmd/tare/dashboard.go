package main

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/usage"
	"github.com/tare/tare/reports/dashboard"
)

func dashboardCommand() *cobra.Command {
	var (
		ledgerFlags ledgerFlags
		port        uint16
	)
	cmd := &cobra.Command{
		Use:   "dashboard",
		Short: "Watch the live proxy's savings in a browser",
		Long: `Serve a live page of savings, recent calls and usage windows on 127.0.0.1.
Only the link that is printed opens it, and only until the command ends.`,
		Example: `  tare dashboard
  tare dashboard --port 0`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			history, err := usage.OpenHistory()
			if err != nil {
				return err
			}
			ledger, terms, err := ledgerFlags.open()
			if err != nil {
				return err
			}
			defer ledger.Close()
			board, err := dashboard.Listen(port, dashboard.Sources{Ledger: ledger, Terms: terms, Usage: history})
			if err != nil {
				return fmt.Errorf("%w; choose another port with --port", err)
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			fmt.Fprintln(cmd.OutOrStdout(), board.Link())
			return board.Serve(ctx)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 7878, "listen on this `PORT` of 127.0.0.1; 0 takes a free one")
	ledgerFlags.register(cmd)
	return cmd
}
