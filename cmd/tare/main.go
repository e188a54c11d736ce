// Command tare records MCP traffic, replays it through token-saving
// strategies, and runs the winner as a live proxy.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func main() {
	os.Exit(run(os.Args[1:]))
}

// rootCommand lists every command, in the order and the groups of --help.
func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:           "tare",
		Short:         "Measure and cut the tokens that MCP tools cost an agent",
		Example:       "  tare replay --demo",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Record sessions", recordCommand(), importCommand(), inspectCommand(), mockCommand())
	group("Compare strategies", replayCommand(), reportCommand(), checkCommand())
	group("Save tokens live", proxyCommand(), expandCommand(), cardsCommand(), statsCommand(), dashboardCommand())
	group("Work with Claude Code", usageCommand(), statuslineCommand(), hookCommand())
	group("Set up", installCommand(), uninstallCommand(), doctorCommand(), pruneCommand(), completionCommand())
	root.AddCommand(jqWorkerCommand(), vocabularyCommand()) // hidden: tare runs them as child processes
	return root
}

// run returns the exit code: 0 fine, 1 failed or regressed, 2 wrong usage.
func run(args []string) int {
	root := rootCommand()
	// Whatever fails before a command starts is a fault in its flags or arguments.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	root.SetArgs(args)

	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	warn(os.Stderr, "%v", err)
	if _, wrong := errors.AsType[usageError](err); wrong || !started {
		warn(os.Stderr, "see '%s --help'", cmd.CommandPath())
		return 2
	}
	return 1
}

// A usageError is a command line that cannot be right.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// An exitStatus ends tare with that code and no further message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }
