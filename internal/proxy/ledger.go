package proxy

import (
	"cmp"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/strategies"
)

const (
	// linger is how long entries wait to share a transaction.
	linger = 50 * time.Millisecond
	// backlogBytes is the memory that waiting entries may hold on to. Past it,
	// whoever adds one writes them.
	backlogBytes = 8 << 20
	entryBytes   = 1 << 10
	// maxUnbooked is how many entries outlast a fault of the store.
	maxUnbooked = 4096
	// contextBytes is about a million tokens: no host shows a longer result.
	contextBytes = 4 << 20
)

// A ledger counts and writes entries after their replies have gone out.
type ledger struct {
	store *store.Store
	warn  func(error)

	flushing sync.Mutex
	unbooked []store.Entry // refused by the store, and offered again with the next

	mu      sync.Mutex
	waiting []func() store.Entry
	bytes   int
	isDue   bool // a flush is on its way
}

// add queues an entry, which account is to fill in from size bytes of text.
func (l *ledger) add(kind store.Kind, caller Caller, size int, account func(*store.Entry)) {
	at := time.Now()
	l.mu.Lock()
	l.waiting = append(l.waiting, func() store.Entry {
		entry := store.Entry{At: at, Kind: kind, Session: caller.Session, Host: caller.Host.String()}
		account(&entry)
		return entry
	})
	l.bytes += size + entryBytes
	// A listing waits for company: counting loads the vocabulary, which a proxy
	// that is never called should not hold.
	first, full := !l.isDue && kind != store.Listing, l.bytes > backlogBytes
	l.isDue = l.isDue || first
	l.mu.Unlock()
	if full {
		l.flush()
	} else if first {
		time.AfterFunc(linger, l.flush)
	}
}

func (l *ledger) flush() {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mu.Lock()
	waiting := l.waiting
	l.waiting, l.bytes, l.isDue = nil, 0, false
	l.mu.Unlock()
	entries := l.unbooked
	for _, entry := range waiting {
		entries = append(entries, entry())
	}
	if l.unbooked = nil; len(entries) == 0 {
		return
	}
	if err := l.store.Book(entries...); err != nil {
		l.warn(err)
		for i := range entries {
			entries[i].View = nil
		}
		l.unbooked = entries[max(0, len(entries)-maxUnbooked):]
	}
}

func count(text string) int { return tokens.Counter{}.Count(text) }

func sizeOf(result strategies.Result) int {
	size := len(result.Structured)
	for _, block := range result.Blocks {
		size += len(block.Text)
	}
	return size
}

func (l *ledger) addCall(caller Caller, call strategies.Call, result strategies.Result, shaped strategies.Shaped, redacted bool) {
	l.add(store.Call, caller, sizeOf(result)+len(call.Arguments), func(e *store.Entry) {
		e.Server, e.Tool, e.Strategy, e.Handle = call.Server, call.Tool.Name, shaped.Strategy, shaped.Handle
		if call.LookingFor != "" {
			e.Sent = count(string(jsontree.Object{{Name: strategies.LookingFor, Value: jsontree.Quote(call.LookingFor)}}.JSON()))
		}
		original := caller.Host.Shows(result)
		shown := original
		if shaped.Changed {
			shown = caller.Host.Shows(shaped.Result)
			e.View = &store.View{Arguments: string(call.Arguments), Original: original, Shown: shown}
			if redacted {
				e.View.Arguments, e.View.Original = string(call.Secrets.JSON(call.Arguments)), ""
			}
		}
		if len(shown) <= contextBytes {
			e.Shown = count(shown)
		}
		e.Original, e.Savings = e.Shown, shaped.Savings
		for _, saving := range shaped.Savings {
			e.Original += saving.Tokens
		}
		if e.Spilled = len(original) > contextBytes || caller.Host.Spills(call.Tool, original, e.Original); e.Spilled {
			if !shaped.Changed {
				e.Shown = 0
			}
			e.Original, e.Savings = e.Shown, nil
		}
	})
}

func (l *ledger) addExpansion(caller Caller, arguments jsontext.Value, expanded strategies.Expanded) {
	l.add(store.Expansion, caller, sizeOf(expanded.Result)+len(arguments), func(e *store.Entry) {
		e.Server, e.Tool = cmp.Or(expanded.Server, "tare"), cmp.Or(expanded.Tool, strategies.ExpandTool)
		if expanded.Server != "" {
			e.Handle = expanded.Handle
		}
		e.View = &store.View{Arguments: jsontree.Compact(arguments), Shown: caller.Host.Shows(expanded.Result)}
		e.Sent, e.Shown = count(e.View.Arguments), count(e.View.Shown)
	})
}

// addListing books how much longer a tool list has become, if it has.
func (l *ledger) addListing(caller Caller, server string, before, after []strategies.Tool) {
	l.add(store.Listing, caller, len(after)*entryBytes/4, func(e *store.Entry) {
		e.Server = server
		e.Shown = max(0, listTokens(after)-listTokens(before))
	})
}

func listTokens(tools []strategies.Tool) (total int) {
	for _, tool := range tools {
		total += count(tool.Definition())
	}
	return total
}
