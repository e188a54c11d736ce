package strategies

import (
	"github.com/go-json-experiment/json/jsontext"
)

// minify takes the spacing out of JSON.
func minify(d *draft) {
	d.rewrite("minify", func(_ *draft, text string) (string, []string) {
		value := jsontext.Value(text)
		if kind := value.Kind(); kind != '{' && kind != '[' || value.Compact() != nil {
			return text, nil
		}
		return string(value), nil
	})
}
