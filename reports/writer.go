package reports

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tare/tare/replay"
	"github.com/tare/tare/replay/quota"
)

// A Writer writes a run's report. Its files appear only once all are written,
// so a run that fails leaves an earlier report as it was.
type Writer struct {
	draft
	run     replay.RunRow
	sinks   []sink
	longest session
	gates   quota.Run
}

// Create starts a report in dir, keeping any replay of the usage gates that is
// there. The caller must defer [Writer.Discard].
func Create(dir string, run replay.RunRow) (*Writer, error) {
	gates, err := readGates(dir)
	if err != nil {
		return nil, err
	}
	d, err := newDraft(dir)
	if err != nil {
		return nil, err
	}
	w := &Writer{draft: d, run: run, gates: gates}
	for _, table := range streams() {
		sink, err := table.create(d.dir)
		if err != nil {
			w.Discard()
			return nil, err
		}
		w.sinks = append(w.sinks, sink)
	}
	return w, nil
}

// Add takes the rows of one session. Inputs must come in order.
func (w *Writer) Add(rows replay.Rows) error {
	for _, sink := range w.sinks {
		if err := sink.write(&rows); err != nil {
			return err
		}
	}
	w.longest = w.longest.longest(rows.Calls)
	return nil
}

// Close completes the report from the tally of the rows that were added.
func (w *Writer) Close(tally *replay.Tally) error {
	var gates []section
	if len(w.gates.Scores) > 0 {
		best := w.gates.Scores[0]
		w.run.Gate, w.run.GateReason = best.Gate, fmt.Sprintf("%s in %s", Plural(best.Mistakes, "mistake"), Plural(best.Tasks, "task"))
		if best.Simulated {
			w.run.GateReason += " (simulated)"
		}
		if err := writeGateTables(w.dir, w.gates); err != nil {
			return err
		}
		gates = append(gates, gatesSection(w.gates))
	}
	r := newReport(w.run, tally)
	err := errors.Join(
		w.closeSinks(),
		writeTable(w.dir, "run", []replay.RunRow{w.run}),
		writeTable(w.dir, "summary", r.ranking),
		writePages(w.dir, append(r.sections(w.longest), gates...), r.tuned.YAML()),
	)
	if err != nil {
		return err
	}
	return w.publish()
}

// Discard removes whatever [Writer.Close] has not published.
func (w *Writer) Discard() {
	_ = w.closeSinks()
	w.discard()
}

func (w *Writer) closeSinks() (err error) {
	for _, sink := range w.sinks {
		err = errors.Join(err, sink.Close())
	}
	w.sinks = nil
	return err
}

// A draft is a hidden folder inside a report's own, which holds its files until they are complete.
type draft struct {
	dir, target string
	made        bool // the target did not exist
}

func newDraft(target string) (draft, error) {
	_, absent := os.Stat(target)
	if err := os.MkdirAll(target, 0o777); err != nil {
		return draft{}, err
	}
	dir, err := os.MkdirTemp(target, ".draft-")
	return draft{dir, target, absent != nil}, err
}

func (d draft) publish() error {
	files, err := os.ReadDir(d.dir)
	for _, file := range files {
		err = errors.Join(err, os.Rename(filepath.Join(d.dir, file.Name()), filepath.Join(d.target, file.Name())))
	}
	return errors.Join(err, os.Remove(d.dir))
}

func (d draft) discard() {
	os.RemoveAll(d.dir)
	if d.made {
		os.Remove(d.target) // fails, as it should, once anything is published
	}
}
