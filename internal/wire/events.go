package wire

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"time"
)

// Media types of Streamable HTTP.
const (
	typeJSON   = "application/json"
	typeEvents = "text/event-stream"
)

// An event is one server-sent event.
type event struct {
	name string
	data []byte
}

// An eventReader reads server-sent events, and remembers how to resume them.
type eventReader struct {
	lastID string
	retry  time.Duration
}

// each yields the events of a stream that have data, and returns io.EOF at its end.
func (r *eventReader) each(stream io.Reader, yield func(event)) error {
	lines := bufio.NewReader(stream)
	var next event
	id := r.lastID
	for first := true; ; first = false {
		line, err := readLine(lines, MaxMessage)
		if err != nil {
			return err
		}
		if first {
			line = bytes.TrimPrefix(line, byteOrderMark)
		}
		line = bytes.TrimSuffix(line, []byte("\r"))
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "event":
			next.name = string(value)
		case "id":
			id = string(value)
		case "retry":
			if ms, err := strconv.ParseUint(string(value), 10, 31); err == nil {
				r.retry = time.Duration(ms) * time.Millisecond
			}
		case "data":
			if next.data != nil {
				value = append(append(next.data, '\n'), value...)
			}
			if next.data = value; len(next.data) > MaxMessage {
				return errTooLarge
			}
		}
		if len(line) == 0 {
			if r.lastID = id; len(next.data) > 0 {
				yield(next)
			}
			next = event{}
		}
	}
}

// writeEvent frames a message as a server-sent event.
func writeEvent(w io.Writer, m *Message) error {
	for _, part := range [][]byte{[]byte("event: message\ndata: "), withoutBreaks(m.Raw), []byte("\n\n")} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}
