package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/proxy"
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/strategies"
)

func expandCommand() *cobra.Command {
	var request struct {
		Handle string `json:"handle"`
		Query  string `json:"query,omitzero"`
		Page   uint   `json:"page,omitzero"`
		Raw    bool   `json:"raw,omitzero"`
		Lines  string `json:"lines,omitzero"`
		Grep   string `json:"grep,omitzero"`
		JQ     string `json:"jq,omitzero"`
	}
	cmd := &cobra.Command{
		Use:   "expand HANDLE",
		Short: "Open a shortened result, as the tool expand_content does",
		Long: `Open a shortened result, as the tool expand_content does.

A long answer comes in pages. With --raw, stdout holds the original's bytes and
nothing else, and the line that names the next page goes to stderr.`,
		Example: `  tare expand h_3f9a2c71d4 --query "why the build failed"
  tare expand h_3f9a2c71d4 --jq '.rows | length'
  tare expand h_3f9a2c71d4 --raw --page 2`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Handle = args[0]
			arguments, err := json.Marshal(request)
			if err != nil {
				return usageError{err}
			}
			saver, err := newSaver(cmd, strategies.Policy{})
			if err != nil {
				return err
			}
			defer saver.Close()
			result := saver.Expand(proxy.Caller{Identity: store.Local, Session: "shell"}, arguments)
			if result.IsError {
				return errors.New(result.Text())
			}
			if !request.Raw {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), result.Text())
				return err
			}
			next := max(request.Page, 1) + 1
			if last := len(result.Blocks) - 1; last > 0 && strings.HasSuffix(result.Blocks[last].Text, fmt.Sprintf("page=%d]", next)) {
				result.Blocks = result.Blocks[:last]
				defer warn(cmd.ErrOrStderr(), "more follows with --page=%d", next)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), result.Text())
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Query, "query", "", "show the parts that best match these `words`")
	flags.UintVar(&request.Page, "page", 0, "show this `page` of the answer")
	flags.BoolVar(&request.Raw, "raw", false, "show the original exactly")
	flags.StringVar(&request.Lines, "lines", "", "show a `range` of lines, such as 10-40")
	flags.StringVar(&request.Grep, "grep", "", "show the lines that match a `regexp`")
	flags.StringVar(&request.JQ, "jq", "", "run a jq `filter` on JSON or CSV")
	return cmd
}
