package transcripts

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/redact"
)

// MaxPart is the size past which a session is given in parts, named NAME#2 and
// so on, to bound memory. It is several times what any model's context holds.
const MaxPart = 16 << 20

// Sessions reads a cassette or a transcript on its own. The main session comes
// before those of its subagents.
func Sessions(path string) iter.Seq2[*recorder.Session, error] {
	return Catalog{}.Sessions(recorder.File{Path: path, Named: true})
}

// Sessions reads a cassette, or a transcript as [Import] would write it. An
// error ends the sequence. A file of another kind is an error only if it was named.
func (c Catalog) Sessions(file recorder.File) iter.Seq2[*recorder.Session, error] {
	return func(yield func(*recorder.Session, error) bool) {
		errStopped := errors.New("stopped")
		var sessions []*parts
		conv := conversion{path: file.Path, isCopy: c.copiesIn(file.Path)}
		conv.open = func(header recorder.Header) (sink, error) {
			p := &parts{Builder: recorder.NewBuilder(file.Path, header)}
			sessions = append(sessions, p)
			return func(line recorder.Line, number int) error {
				if p.size > MaxPart && line.From != recorder.FromServer && !yield(p.take(), nil) {
					return errStopped
				}
				if conv.client != "" { // a cassette's lines were redacted when written
					line.Msg, line.Text = redact.JSON(line.Msg), redact.Text(line.Text)
				}
				p.size += len(line.Msg) + len(line.Text) + lineOverhead
				if line.From == recorder.FromServer {
					p.size += callOverhead
				}
				p.Add(line, number)
				return nil
			}, nil
		}
		if err := excuse(file, conv.runAny()); err != nil {
			if !errors.Is(err, errStopped) {
				yield(nil, err)
			}
			return
		}
		if len(sessions) == 0 && len(conv.warnings) > 0 {
			yield(&recorder.Session{Header: recorder.Header{Name: recorder.Stem(file.Path)}, Path: file.Path, Warnings: conv.warnings}, nil)
		}
		for _, p := range sessions {
			session := p.take()
			session.Warnings, conv.warnings = append(session.Warnings, conv.warnings...), nil
			if !yield(session, nil) {
				return
			}
		}
	}
}

// lineOverhead is roughly what a session keeps for a line besides its bytes.
const lineOverhead = 256

// callOverhead is roughly what replay keeps for a call: its rows under every strategy.
const callOverhead = 4 << 10

// parts builds a session, and knows how large its current part has grown.
type parts struct {
	*recorder.Builder
	size, taken int
}

func (p *parts) take() *recorder.Session {
	session := p.Take()
	p.size, p.taken = 0, p.taken+1
	if p.taken > 1 {
		session.Name += fmt.Sprintf("#%d", p.taken)
	}
	return session
}

// excuse forgives a file of another kind that was only found in a folder.
func excuse(file recorder.File, err error) error {
	if !file.Named && errors.Is(err, errUnknown) {
		return nil
	}
	return err
}

// runAny is run, for a file that may also be a cassette.
func (c *conversion) runAny() error {
	if err := c.run(); !errors.Is(err, errCassette) {
		return err
	}
	r, err := recorder.Open(c.path)
	if err != nil {
		return err
	}
	defer r.Close()
	take, err := c.open(r.Header)
	for err == nil {
		var line recorder.Line
		if line, err = r.Next(); err == nil {
			err = take(line, r.LineNumber())
		}
	}
	if c.warnings = r.Warnings; errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
