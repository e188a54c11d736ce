package wire

import (
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

// quietTime is how long after its last message a process gives memory back.
const quietTime = 2 * time.Second

// release is shared by all sessions, as the memory is.
var release = sync.OnceValue(func() *time.Timer {
	return time.AfterFunc(quietTime, func() {
		runtime.GC() // a sync.Pool is emptied only by the second collection
		debug.FreeOSMemory()
	})
})

// Thrifty returns a Conn that gives free memory back to the system once it
// falls quiet. An idle process allocates nothing, so the collector would not
// run for minutes.
func Thrifty(conn Conn) Conn { return thrifty{conn} }

type thrifty struct{ Conn }

func (t thrifty) Read() (*Message, error) {
	m, err := t.Conn.Read()
	release().Reset(quietTime)
	return m, err
}
