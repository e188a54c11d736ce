// Package recorder holds the cassette: what was said between an agent and its
// tools, as JSON Lines.
//
//  1. A [Writer] redacts each [Line] and appends it as it happens.
//  2. [Find] lists the files under the paths that a user names.
//  3. A [Reader] gives the lines back, and names the place of any damage.
//  4. A [Session] pairs the calls in those lines with their results.
//
// Package transcripts turns agents' own logs into the same lines.
package recorder

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Version is the newest cassette format that this tare reads, and the one it writes.
const Version = 1

// Builtin is the server name of a host's own tools, which only a hook can reach.
const Builtin = "builtin"

// A Header is a cassette's first line.
type Header struct {
	Version int    `json:"cassette"` // set by the Writer
	Name    string `json:"session"`
	Source  string `json:"source,omitempty"`
	Client  string `json:"client,omitempty"` // the host, where no clientInfo names it
	Parent  string `json:"parent,omitempty"` // the session that started this subagent
	// SourceBytes is the size of the transcript at Source when it was imported.
	SourceBytes int64 `json:"source_bytes,omitzero"`
}

// A Speaker is where a line comes from.
type Speaker string

// The speakers, each with the fields of [Line] that it sets.
const (
	FromClient Speaker = "client" // Server and Msg
	FromServer Speaker = "server" // Server and Msg
	FromUser   Speaker = "user"   // Text
	FromAgent  Speaker = "agent"  // Text
	FromHost   Speaker = "host"   // one of Text, Usage, Compaction and Quota
)

// A Line is one thing that happened.
type Line struct {
	Time   time.Time `json:"t,omitzero"`
	Server string    `json:"server,omitempty"`
	// Conn tells apart recorders that share a file. The Writer sets it.
	Conn string  `json:"conn,omitempty"`
	From Speaker `json:"from"`

	Text       string         `json:"text,omitempty"`
	Usage      *Usage         `json:"usage,omitempty"`
	Compaction *Compaction    `json:"compaction,omitempty"`
	Quota      *Quota         `json:"quota,omitempty"`
	Msg        jsontext.Value `json:"msg,omitzero"` // a JSON-RPC message, unchanged
}

// Usage is what one request to the model was billed. Its line comes after the
// results that the request read, and before the words and calls that it wrote.
type Usage struct {
	ID         string `json:"id,omitempty"` // the same wherever a log repeats the request
	Model      string `json:"model,omitempty"`
	Input      int    `json:"input"` // neither read from the cache nor written to it
	CacheRead  int    `json:"cache_read"`
	CacheWrite int    `json:"cache_creation"`
	// CacheWriteHour is the part of CacheWrite that was kept for an hour.
	CacheWriteHour int `json:"cache_creation_1h,omitzero"`
	Output         int `json:"output"`
}

// Prompt returns the size of the context that the request read.
func (u Usage) Prompt() int { return u.Input + u.CacheRead + u.CacheWrite }

// Add adds another request's tokens.
func (u *Usage) Add(other Usage) {
	u.Input += other.Input
	u.CacheRead += other.CacheRead
	u.CacheWrite += other.CacheWrite
	u.CacheWriteHour += other.CacheWriteHour
	u.Output += other.Output
}

// A Compaction is the host dropping the context so far for a summary of it,
// which follows as the host's text where it is known.
type Compaction struct {
	TokensBefore int `json:"tokens_before,omitzero"`
}

// A Quota is a reading of one of a subscription's usage windows.
type Quota struct {
	Window      string    `json:"window"` // "five_hour", "seven_day", or another length
	UsedPercent float64   `json:"used_pct"`
	ResetsAt    time.Time `json:"resets_at,omitzero"`
}
