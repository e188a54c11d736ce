package tokens

import (
	"bytes"
	"os"
	"os/exec"

	"github.com/tiktoken-go/tokenizer/codec"
)

const (
	vocabularySize = 199_998
	packedBytes    = vocabularySize + 1_397_670
)

// Command is the hidden subcommand of tare that prints [Vocabulary].
const Command = "vocabulary"

// source returns what [Vocabulary] does.
var source = Vocabulary

// Vocabulary returns the library's tokens in order of rank, each after a byte that holds its length.
func Vocabulary() []byte {
	library := codec.NewO200kBase()
	packed := make([]byte, 0, packedBytes)
	for rank := range uint(vocabularySize) {
		token, err := library.Decode([]uint{rank})
		if err != nil {
			panic(err)
		}
		packed = append(append(packed, byte(len(token))), token...)
	}
	return packed
}

// LoadApart has the vocabulary read in a child process. The library never
// frees its own table, which would be a quarter of a long-lived proxy's memory.
// It must be called before anything is counted.
func LoadApart() {
	source = func() []byte {
		self, _ := os.Executable()
		packed := bytes.NewBuffer(make([]byte, 0, packedBytes+bytes.MinRead))
		child := exec.Command(self, Command)
		child.Env, child.Stdout = append(os.Environ(), "GOGC=off"), packed
		if child.Run() == nil && packed.Len() == packedBytes {
			return packed.Bytes()
		}
		return Vocabulary() // tare has been moved or replaced since it started
	}
}
