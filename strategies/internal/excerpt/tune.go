package excerpt

import "github.com/tare/tare/internal/search"
import "github.com/tare/tare/strategies/internal/tune"

func init() { search.T = tune.T }

var T = tune.T
