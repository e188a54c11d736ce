// Package tokens counts text in o200k_base tokens.
package tokens

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

var library = sync.OnceValue(codec.NewO200kBase)

// Counter counts tokens. The zero value is ready and safe for concurrent use,
// and the vocabulary is loaded on first use.
type Counter struct{}

// Count returns the number of tokens in text.
func (Counter) Count(text string) int {
	n, _ := library().Count(text)
	return n
}
