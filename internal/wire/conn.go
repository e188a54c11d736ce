// Package wire carries MCP sessions as raw JSON-RPC messages.
//
// A session passes through it in three steps:
//
//  1. [Stdio] or a [Listener] yields a [Conn] to the client.
//  2. [Endpoint.Dial] yields a Conn to the server: a child process or a URL.
//  3. [Relay] copies messages between the two until either ends.
//
// Whatever records, shortens or routes messages is a Conn that wraps the
// server's, so such layers stack in any order over any transport.
//
// The SDK's transports are not used, because they re-encode the envelope:
// they round large ids, drop unknown members and stop at a stray line.
package wire

// A Conn is one side of an MCP session.
type Conn interface {
	// Read returns the peer's next message, or io.EOF after a clean end.
	// One goroutine calls it at a time, and goes on until it fails.
	Read() (*Message, error)

	// Write sends a message, and blocks while the peer is not reading.
	// It is safe for concurrent use.
	Write(*Message) error

	// Close ends the session and unblocks Read and Write.
	// It may be called more than once, from any goroutine.
	Close() error
}
