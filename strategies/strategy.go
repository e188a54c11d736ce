// Package strategies holds every way that tare has of saving tokens. Replay
// and the live proxy run the same code, through [Strategy]:
//
//  1. A [Policy] says which named strategy each server and tool gets.
//  2. [New] binds it to an [Env]: a counter, a store and a host.
//  3. The Strategy shapes tool lists and results, and answers expansions.
//
// Nothing here touches the network, the clock or a file.
package strategies

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"
)

// A Strategy stands between a server and the model. Its methods are safe for
// concurrent use, and give the same answer to the same input.
type Strategy interface {
	// ShapeTools returns the server's tools as the model is to see them, in
	// order, and the tools that the strategy answers itself.
	ShapeTools(server string, tools []Tool) (shaped, added []Tool)
	// ShapeResult returns what the model is to see of a result.
	ShapeResult(call Call, result Result) Shaped
	// Expand answers a call of expand_content, given its arguments. A fault
	// is a result with IsError. The context bounds costly queries.
	Expand(ctx context.Context, arguments jsontext.Value) Expanded
}

// Env is all that a strategy may use.
type Env struct {
	Counter Counter
	Store   Store
	Host    Host
	// JQ, if set, runs [JQ] where a runaway program can do no harm.
	JQ func(ctx context.Context, text, program string) (string, error)
}

// A Counter counts tokens. It is safe for concurrent use.
type Counter interface {
	Count(text string) int
}

// Shaped is a result as the model is to see it, with an account of the change.
type Shaped struct {
	Result   Result
	Changed  bool     // if not, Result is the input, and its bytes may be relayed
	Strategy string   // the name that the policy chose
	Handle   string   // opens the original; empty if nothing was left out
	Savings  []Saving // in the order applied, as the host shows the result
	Err      error    // why the strategy stood aside; Result is fit to send all the same
}

// A Saving is the tokens that one method took out of a result.
type Saving struct {
	Method string
	Tokens int
}

// Expanded is the answer to expand_content.
type Expanded struct {
	Result Result
	Handle string
	Server string // of the original call; empty if the handle is unknown
	Tool   string
}
