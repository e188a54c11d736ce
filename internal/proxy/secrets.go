package proxy

import (
	"sync"

	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/redact"
)

// Secrets knows the credentials that each server was given, which have no
// shape to be told by. The zero value is ready, and safe for concurrent use.
type Secrets struct{ byServer sync.Map }

// Note takes in a server's variables, arguments, headers and URL.
func (s *Secrets) Note(server string, endpoint wire.Endpoint) {
	s.byServer.Store(server, sync.OnceValue(func() redact.Redactor { return recorder.RedactorFor(endpoint) }))
}

func (s *Secrets) of(server string) redact.Redactor {
	if s != nil {
		if known, ok := s.byServer.Load(server); ok {
			return known.(func() redact.Redactor)()
		}
	}
	return redact.Redactor{}
}
