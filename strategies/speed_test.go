package strategies_test

import (
	"fmt"
	"testing"

	"github.com/tare/tare/strategies"
)

// BenchmarkDefault is for profiling. The published figures come from benchmarks/.
func BenchmarkDefault(b *testing.B) {
	each := func(format string) func(int) string {
		return func(n int) string {
			return repeat(n, "\n", func(i int) string { return fmt.Sprintf(format, i, i*7919%1000) })
		}
	}
	for name, text := range map[string]func(int) string{
		"json": orders, "code": program,
		"log":  each("2026-01-01T10:00:00Z INFO request id=%d path=/api/orders took %dms"),
		"html": each(`<div class="row"><p>Paragraph %d has <a href="/p/%d">a link</a> in it.</p></div>`),
		"csv":  func(n int) string { return "id,name,price\n" + each("%d,a thing,%d.50")(n) },
	} {
		for _, size := range []int{100_000, 10_000_000} {
			result := strategies.TextResult(text(size * 1000 / len(text(1000))))
			for _, wanted := range []string{"", "the slowest order"} {
				b.Run(fmt.Sprintf("%s/%d/%s", name, size, wanted), func(b *testing.B) {
					c := query
					c.LookingFor = wanted
					b.SetBytes(int64(len(result.Text())))
					for b.Loop() {
						saver(b, "default").ShapeResult(c, result)
					}
				})
			}
		}
	}
}
