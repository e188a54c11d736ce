package usage

import (
	"context"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tare/tare/strategies/gates"
)

func tools() []tool {
	var sizes []string
	for _, size := range gates.Sizes() {
		sizes = append(sizes, string(size))
	}
	return []tool{{
		name:        "usage_status",
		description: "How much of the subscription's five-hour and weekly limits is used, and when they reset.",
		when:        "Call it when a session starts.",
		handle:      answering((*Service).status),
	}, {
		name:        "usage_forecast",
		description: "The pace of usage, and whether it reaches a limit before the reset.",
		when:        "Call it before planning hours of work.",
		handle:      answering((*Service).forecast),
	}, {
		name:        "should_proceed",
		description: "Whether a task fits in the usage left: proceed, downgrade or abort.",
		when:        "Call it before any task of more than a few steps. On downgrade, narrow the task or use a cheaper model. On abort, do not start: tell the user why, and when the window resets.",
		arguments: []argument{
			{name: "task_size", required: true, Type: "string", Enum: sizes, Description: "small: one edit; medium: a few files; large: a feature; huge: many agents or a whole codebase"},
			{name: "description", Type: "string"},
		},
		handle: answering((*Service).shouldProceed),
	}, {
		name:        "usage_delta",
		description: "What a task cost: mark before it, measure after it.",
		when:        "Give the size, so that the gate can learn from the result.",
		arguments: []argument{
			{name: "action", required: true, Type: "string", Enum: []string{"mark", "measure"}},
			{name: "label", Type: "string"},
			{name: "task_size", Type: "string", Enum: sizes},
		},
		writes: true,
		handle: answering((*Service).delta),
	}, {
		name:        "cache_stats",
		description: "How much of a project's recent prompt input was read from the cache, by Claude Code's logs.",
		when:        "Call it when usage climbs faster than the work explains.",
		arguments: []argument{
			{name: "project_dir", Type: "string", Description: "default: the current project"},
			{name: "last_n", Type: "integer", Minimum: 1, Description: fmt.Sprint("replies to count; default ", defaultLastN)},
		},
		handle: answering((*Service).cacheStats),
	}}
}

func (s *Service) status(ctx context.Context, _ *mcp.ServerSession, _ struct{}) (Status, error) {
	trouble := s.refresh(ctx)
	past, err := s.history.recent()
	status := past.Latest().Status(time.Now())
	status.Note = sentences(status.Note, past.damage(), trouble)
	return status, err
}

func (s *Service) forecast(ctx context.Context, _ *mcp.ServerSession, _ struct{}) (Forecast, error) {
	trouble := s.refresh(ctx)
	now := time.Now()
	past, err := s.history.Since(now.Add(-Week))
	forecast := past.Forecast(now)
	forecast.Note = sentences(forecast.Note, past.damage(), trouble)
	return forecast, err
}

type proceedArguments struct {
	Size gates.Size `json:"task_size"`
}

func (s *Service) shouldProceed(ctx context.Context, _ *mcp.ServerSession, in proceedArguments) (advice, error) {
	trouble := s.refresh(ctx)
	now := time.Now()
	past, err := s.history.Since(now.Add(-gateMemory))
	if err != nil {
		return advice{}, err
	}
	a, err := past.advise(s.Gate, in.Size, now)
	a.Reason = sentences(a.Reason, trouble)
	return a, err
}
