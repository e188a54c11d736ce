package strategies

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sync"
)

// An Original is a result that was shortened, with what it takes to expand it.
type Original struct {
	Server    string
	Tool      string
	ReadOnly  bool   // the tool is known to change nothing
	Arguments string // as JSON
	Strategy  string
	Result    Result
}

// Handle names an original by its content, so that the same result gets the
// same handle in every process.
func (o Original) Handle() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q%q%t%q%q", o.Server, o.Tool, o.ReadOnly, o.Arguments, o.Strategy)
	hash.Write(o.Result.JSON())
	return "h_" + hex.EncodeToString(hash.Sum(nil)[:5])
}

// A Store keeps originals. It is safe for concurrent use.
type Store interface {
	// Put returns once the original is safe. A handle comes from the content,
	// so putting it again only renews it; other content under it is an error.
	Put(handle string, original Original) error
	// Get renews and returns an original, or fails with a [GoneError].
	Get(handle string) (Original, error)
}

// A GoneError is a handle that opens nothing. The fields are set if the store
// remembers what it was.
type GoneError struct {
	Tool     string
	ReadOnly bool
}

func (GoneError) Error() string { return "the handle is unknown or has expired" }

// MemoryStore is a [Store] that forgets nothing. The zero value is ready.
type MemoryStore struct {
	originals sync.Map
}

// Put implements [Store].
func (s *MemoryStore) Put(handle string, original Original) error {
	s.originals.Store(handle, original)
	return nil
}

// Get implements [Store].
func (s *MemoryStore) Get(handle string) (Original, error) {
	stored, _ := s.originals.Load(handle)
	original, ok := stored.(Original)
	if !ok {
		return Original{}, GoneError{}
	}
	return original, nil
}
