package reports

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/tare/tare/replay"
	"github.com/tare/tare/replay/quota"
)

// Rebuild writes to out the report of a run, from the Parquet in its folder or
// in those of all its shards, and prints its ranking.
func Rebuild(out string, dirs []string, terminal io.Writer) error {
	gates, err := readGates(dirs...)
	if err != nil {
		return err
	}
	if len(dirs) == 1 && len(gates.Scores) > 0 && !hasTable(dirs[0], "run") {
		return errors.Join(WriteGates(out, gates), PrintGates(terminal, gates))
	}
	return rebuild(out, dirs, gates, terminal)
}

func rebuild(out string, dirs []string, gates quota.Run, terminal io.Writer) error {
	run, err := wholeRun(dirs)
	if err != nil {
		return err
	}
	w, err := Create(out, run)
	if err != nil {
		return err
	}
	defer w.Discard()
	if len(gates.Scores) > 0 {
		w.gates = gates
	}
	tally := new(replay.Tally)
	err = readSessions(dirs, func(rows replay.Rows) error {
		tally.Add(rows)
		return w.Add(rows)
	})
	if err != nil {
		return err
	}
	if err := w.Close(tally); err != nil {
		return err
	}
	return Print(terminal, w.run, tally, "")
}

// wholeRun returns the settings of a lone folder, or of the run that several add up to.
func wholeRun(dirs []string) (whole replay.RunRow, err error) {
	if len(dirs) == 1 {
		return readRun(dirs[0])
	}
	shards := map[int]string{}
	for i, dir := range dirs {
		run, err := readRun(dir)
		if err != nil {
			return whole, err
		}
		shard := run.Shard
		if run.Shard = 1; i == 0 {
			whole = run
		}
		switch {
		case run.Shards == 1:
			return whole, fmt.Errorf("%s is a whole run; only the shards of one run (--shard I/N) can be merged", dir)
		case run != whole:
			return whole, fmt.Errorf("%s and %s are not shards of one run: %+v against %+v", dirs[0], dir, whole, run)
		case shards[shard] != "":
			return whole, fmt.Errorf("%s and %s are both shard %d of %d", shards[shard], dir, shard, run.Shards)
		}
		shards[shard] = dir
	}
	for shard := 1; shard <= whole.Shards; shard++ {
		if shards[shard] == "" {
			return whole, fmt.Errorf("shard %d of %d is missing", shard, whole.Shards)
		}
	}
	whole.Shards = 1
	return whole, nil
}

func readRun(dir string) (replay.RunRow, error) {
	// The version is read alone, as a newer run may lack any other column.
	versions, err := readTable[struct {
		Version int `parquet:"version"`
	}](dir, "run")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return replay.RunRow{}, fmt.Errorf("%s has no run.parquet; give a folder that 'tare replay --out' wrote", dir)
	case err != nil:
		return replay.RunRow{}, err
	case len(versions) != 1:
		return replay.RunRow{}, fmt.Errorf("%s: %d rows, want one", tablePath(dir, "run"), len(versions))
	case versions[0].Version > replay.Version:
		return replay.RunRow{}, fmt.Errorf("%s: version %d is newer than this tare reads (%d); upgrade tare",
			tablePath(dir, "run"), versions[0].Version, replay.Version)
	}
	runs, err := readTable[replay.RunRow](dir, "run")
	if err != nil {
		return replay.RunRow{}, err
	}
	return runs[0], nil
}

// readSessions merges the tables of some folders, and yields each session's rows in order.
func readSessions(dirs []string, yield func(replay.Rows) error) error {
	var sources []source
	for _, dir := range dirs {
		for _, table := range streams() {
			src, err := table.open(dir)
			if err != nil {
				return err
			}
			defer src.Close()
			sources = append(sources, src)
		}
	}
	for {
		// Of sources at the same input the first wins, and that is a table of sessions.
		session := slices.MinFunc(sources, func(a, b source) int { return cmp.Compare(a.next().input, b.next().input) }).next()
		if session.input == noInput {
			return nil
		}
		var rows replay.Rows
		for _, src := range sources {
			if err := src.take(session, &rows); err != nil {
				return err
			}
		}
		if err := yield(rows); err != nil {
			return err
		}
	}
}
