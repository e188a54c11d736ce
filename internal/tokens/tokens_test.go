package tokens

import (
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"
)

// fragments reach every branch of the pattern when strung together.
var fragments = []string{
	"a", "the", "Z", "HTTP", "é", "É", "ǅ", "ʰ", "中文", "ก", "\u0301", "ſ", "7", "2027", "²", "٣",
	"'", "'s", "'T", "'re", "'LL", "'ve", "'d", "'m", " ", "   ", "\t", "\u00a0", "\u2028", "\u0085", "\u3000",
	"\n", "\r\n", "/", "-", "\":", "{", "😀", "\u200d", "\x00", "\x1c", "\x7f", "\ufeff", "\ufffd", "<|endoftext|>",
}

func randomText(r *rand.Rand, from []string, n int) string {
	var b strings.Builder
	for range n {
		b.WriteString(from[r.IntN(len(from))])
	}
	return b.String()
}

// longPieces span several windows.
func longPieces(r *rand.Rand) []string {
	var texts []string
	for _, alphabet := range []string{"a", " ", "\n", "=", "ab", "acgt", "-=_*", "abcdefghijklmnopqrstuvwxyz", "的一是不了人我在"} {
		texts = append(texts, randomText(r, strings.Split(alphabet, ""), 3*window+r.IntN(window)))
	}
	return texts
}

// tripsLibrary reports whether tiktoken-go may differ from OpenAI's tokenizer on text.
func tripsLibrary(text string) bool {
	for ; text != ""; text = text[pieceLen(text):] {
		piece := text[:pieceLen(text)]
		if strings.Contains(piece, "\x7f") || strings.Contains(piece, "'ſ") ||
			strings.TrimSpace(piece) == "" && strings.ContainsAny(strings.TrimRight(piece, "\r\n"), "\r\n") {
			return true
		}
	}
	return false
}

func agreeWithLibrary(t *testing.T, library *codec.Codec, text string) {
	got := Counter{}.Count(text)
	if tripsLibrary(text) {
		return
	}
	if want, _ := library.Count(text); got != want {
		t.Errorf("Count(%.200q) = %d, want %d", text, got, want)
	}
}

func TestCountAgreesWithLibrary(t *testing.T) {
	library := codec.NewO200kBase()
	var wg sync.WaitGroup
	for seed := range uint64(4) {
		wg.Go(func() {
			r := rand.New(rand.NewPCG(seed, 0))
			for range 2000 {
				agreeWithLibrary(t, library, randomText(r, fragments, r.IntN(12)))
			}
		})
	}
	wg.Wait()
	for _, text := range longPieces(rand.New(rand.NewPCG(1, 1))) {
		agreeWithLibrary(t, library, text)
	}
}

// knownCounts are from OpenAI's tokenizer, and the peer test holds them to it.
var knownCounts = map[string]int{
	"":                            0,
	"hello world":                 2,
	"\n \n":                       1,
	"a\x7fb":                      3,
	"<|endoftext|>":               7,
	strings.Repeat(" \n", 30_000): 15_000,
}

func TestKnownCounts(t *testing.T) {
	for text, want := range knownCounts {
		if got := (Counter{}).Count(text); got != want {
			t.Errorf("Count(%.40q) = %d, want %d", text, got, want)
		}
	}
}

// The text is one piece, on which a quadratic merge would outlast the test's timeout.
func TestALongRunOfBlankLinesIsCounted(t *testing.T) {
	const lines = 1_000_000
	if got := (Counter{}).Count(strings.Repeat(" \n", lines)); got != lines/2 {
		t.Errorf("got %d, want %d", got, lines/2)
	}
}

func TestBadBytesCountAsReplacementCharacters(t *testing.T) {
	if got, want := (Counter{}).Count("a\xff\xfe b\xe4"), (Counter{}).Count("a\ufffd\ufffd b\ufffd"); got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

func TestWholeVocabularyIsLoaded(t *testing.T) {
	if _, err := codec.NewO200kBase().Decode([]uint{vocabularySize}); err == nil {
		t.Error("the library has more tokens than were loaded")
	}
	if got := len(o200k().packed); got != packedBytes {
		t.Errorf("the tokens take %d bytes, want %d", got, packedBytes)
	}
}

func TestCountingAllocatesNothing(t *testing.T) {
	m := mergers.New().(*merger)
	long := strings.Repeat("xq", window)
	if n := testing.AllocsPerRun(5, func() {
		Counter{}.Count("plain words, 123")
		m.count("xqzzyv")
		m.count(long)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzCount(f *testing.F) {
	f.Add(strings.Join(fragments, ""))
	f.Add("It's HTTPServer\t\t{\"a\": 12345}\n\n/x")
	library := codec.NewO200kBase()
	f.Fuzz(func(t *testing.T, text string) { agreeWithLibrary(t, library, text) })
}
