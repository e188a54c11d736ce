package tokens

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"
)

// A kind of text is a set of files that come with Go.
type kind struct{ name, glob string }

var kinds = []kind{
	{"html", "doc/go_*.html"},
	{"json", "src/crypto/x509/testdata/*/vectors.json"},
	{"code", "src/net/http/[s-t]*.go"},
	{"prose", "src/testdata/Isaac.Newton-Opticks.txt"},
}

func (k kind) text(tb testing.TB) string {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		tb.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), k.glob))
	if len(files) == 0 {
		tb.Fatalf("no %s under GOROOT", k.glob)
	}
	var text []byte
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		text = append(text, data...)
	}
	return string(text)
}

// BenchmarkUnseen forgets every remembered piece before each count.
func BenchmarkUnseen(b *testing.B) {
	o200k()
	library := codec.NewO200kBase()
	for _, kind := range kinds {
		text := kind.text(b)
		b.Run(kind.name+"/tare", func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				mergers.Get()
				Counter{}.Count(text)
			}
		})
		b.Run(kind.name+"/tiktoken-go", func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				_, _ = library.Count(text)
			}
		})
	}
}

func BenchmarkOnePiece(b *testing.B) {
	for name, unit := range map[string]string{"letters": "aa", "blank lines": " \n"} {
		text := strings.Repeat(unit, 1<<19)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Counter{}.Count(text)
			}
		})
	}
}

func BenchmarkShort(b *testing.B) {
	for b.Loop() {
		Counter{}.Count(`"created_at": 2027`)
	}
}
