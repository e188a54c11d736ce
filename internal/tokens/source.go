package tokens

import (
	"os"
	"os/exec"

	"github.com/tiktoken-go/tokenizer/codec"
)

// Command is the hidden subcommand of tare that prints [Vocabulary].
const Command = "vocabulary"

// source returns what [Vocabulary] does.
var source = Vocabulary

// Vocabulary returns the library's tokens in order of rank, each after a byte that holds its length.
func Vocabulary() []byte {
	library := codec.NewO200kBase()
	packed := make([]byte, 0, vocabularySize+vocabularyBytes)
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
		if packed, _ := exec.Command(self, Command).Output(); len(packed) == vocabularySize+vocabularyBytes {
			return packed
		}
		return Vocabulary() // tare has been moved or replaced since it started
	}
}
