package usage

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/tare/tare/recorder"
	"github.com/tare/tare/replay/quota"
	"github.com/tare/tare/strategies/gates"
)

// ErrNeedsLimit refuses to replay gates over transcripts with no limit stated.
var ErrNeedsLimit = errors.New("found no usage history; transcripts need --limit, the dollars at API prices that fill a five-hour window")

// ReplayHistory scores the gates on usage histories, by default the user's own.
func ReplayHistory(paths ...string) (quota.Run, error) {
	if len(paths) == 0 {
		own, err := OpenHistory()
		if err != nil {
			return quota.Run{}, err
		}
		run, err := ReplayHistory(own.path)
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("there is no usage history yet: `tare install claude-code --usage` starts one, and --limit simulates one from transcripts")
		}
		return run, err
	}
	files, err := recorder.Find(paths...)
	if err != nil {
		return quota.Run{}, err
	}
	var entries []entry
	var damaged []error
	for _, file := range files {
		sound, faults, err := readHistory(file.Path)
		if errors.Is(err, ErrNeedsLimit) && !file.Named {
			continue
		} else if err != nil {
			return quota.Run{}, err
		}
		entries, damaged = append(entries, sound...), append(damaged, faults...)
	}
	if len(entries) == 0 && len(damaged) == 0 {
		return quota.Run{}, ErrNeedsLimit
	}
	return replay(pastOf(entries).timeline(), damaged)
}

// BestGate returns the gate that makes the fewest mistakes on the user's
// history, or "" if that has no task to judge by.
func BestGate() string {
	run, err := ReplayHistory()
	if err != nil {
		return ""
	}
	return run.Scores[0].Gate
}

// readHistory returns a file's sound lines, and what is wrong with the others.
func readHistory(path string) (entries []entry, damaged []error, err error) {
	lines, err := recorder.OpenScanner(path)
	if err != nil {
		return nil, nil, err
	}
	defer lines.Close()
	recognised := strings.HasPrefix(recorder.Stem(path), "usage_history")
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return entries, damaged, nil
		} else if err != nil {
			return nil, nil, err
		}
		e, err := parseEntry(line)
		recognised = recognised || e.Version > 0 || bytes.Contains(line, []byte(`"utilization_pct"`))
		switch {
		case !recognised:
			return nil, nil, lines.Fault(ErrNeedsLimit)
		case errors.Is(err, errNewer):
			return nil, nil, lines.Fault(err)
		case err != nil:
			damaged = append(damaged, lines.Fault(fmt.Errorf("%w; the line is skipped", err)))
		default:
			entries = append(entries, e)
		}
	}
}

func (p Past) timeline() quota.Timeline {
	readings := make([]gates.Reading, len(p.Readings))
	for i, r := range p.Readings {
		readings[i] = r.gated()
	}
	return quota.Recorded(readings, p.Tasks)
}

// maxNamed is how many skipped lines a run names.
const maxNamed = 10

func replay(timeline quota.Timeline, skipped []error) (quota.Run, error) {
	if len(skipped) > maxNamed {
		skipped = append(skipped[:maxNamed], fmt.Errorf("and %d more lines are skipped", len(skipped)-maxNamed))
	}
	run := quota.Replay(timeline)
	if len(run.Decisions) == 0 {
		return quota.Run{}, errors.Join(append(skipped, errors.New("found no task to replay: that takes rising readings, or timed requests in a transcript"))...)
	}
	for _, fault := range skipped {
		run.Warnings = append(run.Warnings, fault.Error())
	}
	return run, nil
}
