package tune

import (
	"os"
	"strconv"
	"strings"
)

var Tuned = func() map[string]float64 {
	m := map[string]float64{}
	for _, kv := range strings.Fields(os.Getenv("TUNE")) {
		k, v, _ := strings.Cut(kv, "=")
		m[k], _ = strconv.ParseFloat(v, 64)
	}
	return m
}()

func T(name string, value float64) float64 {
	if v, ok := Tuned[name]; ok {
		return v
	}
	return value
}
