package replay

// Version is that of the rows below, as they are stored.
const Version = 1

// Rows is all that replay found in one session. Rows hold figures and
// names, never a result's content, a question or evidence.
//
// Every row carries Input, its file's place in the whole corpus. Shards split
// a corpus by file, so their rows merged in order of Input are those of one
// run. Tokens are o200k_base tokens of what the host shows.
type Rows struct {
	Sessions  []SessionRow
	Calls     []CallRow
	Needs     []NeedRow
	Lists     []ListRow
	History   []HistoryRow
	Discovery []DiscoveryRow
}

// A RunRow is the settings of a run. Shards of one run differ in Shard alone.
type RunRow struct {
	Version    int    `parquet:"version"     json:"version"`
	Needs      string `parquet:"needs"       json:"needs"` // a [Mode]
	Host       string `parquet:"host"        json:"host"`  // a host, or "auto" for each cassette's own
	Toll       int    `parquet:"toll"        json:"toll"`
	LookingFor bool   `parquet:"looking_for" json:"looking_for"`
	PricesDate string `parquet:"prices_date" json:"prices_date"`
	Inputs     int    `parquet:"inputs"      json:"inputs"` // files in the whole corpus
	Shard      int    `parquet:"shard"       json:"shard"`  // from 1
	Shards     int    `parquet:"shards"      json:"shards"`
	Gate       string `parquet:"gate"        json:"gate,omitzero"` // the best usage gate, if gates were replayed
	GateReason string `parquet:"gate_reason" json:"gate_reason,omitzero"`
}

// A SessionRow is one context of a model as it was recorded, with no strategy.
type SessionRow struct {
	Input    int     `parquet:"input"`
	Session  string  `parquet:"session,dict"` // unique within its input
	Host     string  `parquet:"host,dict"`
	Needs    string  `parquet:"needs,dict"` // "labelled", "mined" or "whole"
	Model    string  `parquet:"model,dict"` // the one asked most; empty if none was recorded
	Calls    int     `parquet:"calls"`
	Turns    int     `parquet:"turns"`    // requests to the model
	Recorded bool    `parquet:"recorded"` // the bill comes from recorded usage, not from an estimate
	Priced   bool    `parquet:"priced"`   // the price table knows every model; if not, its default stood in
	BillUSD  float64 `parquet:"bill_usd"`
}

// A CallRow is one call under one strategy. Fractions are means over the
// call's needs. The rows of a call are adjacent, in the order of strategies.
type CallRow struct {
	Input    int    `parquet:"input"`
	Session  string `parquet:"session,dict"`
	Call     int    `parquet:"call"` // its place in the session, from 1
	Strategy string `parquet:"strategy,dict"`
	Server   string `parquet:"server,dict"`
	Tool     string `parquet:"tool,dict"`
	Format   string `parquet:"format,dict"`
	Reach    string `parquet:"reach,dict"` // [ReachMCP], [ReachBuiltin] or [ReachNone]
	Spilled  bool   `parquet:"spilled"`    // the host alone would have moved the result to a file

	Original      float64 `parquet:"original"`       // the cost with the host alone
	OriginalView  int     `parquet:"original_view"`  // what the host alone shows at first
	View          float64 `parquet:"view"`           // what the strategy shows at first
	Context       float64 `parquet:"context"`        // all that was shown and sent: what the context grows by
	Cost          float64 `parquet:"cost"`           // Context and tolls
	Trips         float64 `parquet:"trips"`          // extra round trips
	WorstOriginal int     `parquet:"worst_original"` // Original, had the result been needed whole
	WorstCost     int     `parquet:"worst_cost"`     // Cost, likewise

	OriginalUSD  float64 `parquet:"original_usd"` // Original, carried to the end of its context
	CostUSD      float64 `parquet:"cost_usd"`
	WorstLossUSD float64 `parquet:"worst_loss_usd"` // CostUSD less OriginalUSD, had the result been needed whole
}

// What can change a call's result.
const (
	ReachMCP     = "mcp"     // the proxy
	ReachBuiltin = "builtin" // only a hook of the host
	ReachNone    = "none"    // nothing: a built-in tool that the hook leaves alone
)

// A NeedRow is the reader's walk for one need under one strategy.
type NeedRow struct {
	Input    int    `parquet:"input"`
	Session  string `parquet:"session,dict"`
	Call     int    `parquet:"call"`
	Need     int    `parquet:"need"` // its place among the call's needs, from 1
	Strategy string `parquet:"strategy,dict"`
	Server   string `parquet:"server,dict"`
	Tool     string `parquet:"tool,dict"`
	Format   string `parquet:"format,dict"`
	Reach    string `parquet:"reach,dict"`
	Kind     string `parquet:"kind,dict"`   // "lookup", "multi", "action" or "whole"
	Source   string `parquet:"source,dict"` // "labelled", "mined", or "assumed" for a call with no known need

	Weight   float64 `parquet:"weight"` // the needs of a call share a weight of 1
	Original int     `parquet:"original"`
	View     int     `parquet:"view"`
	Cost     int     `parquet:"cost"`
	Trips    int     `parquet:"trips"`
	MetBy    string  `parquet:"met_by,dict"` // "view", "search", "pages", "raw" or "file"; empty if lost
	Lost     bool    `parquet:"lost"`
}

// A ListRow is one server's tool list in a session under one strategy.
type ListRow struct {
	Input    int     `parquet:"input"`
	Session  string  `parquet:"session,dict"`
	Strategy string  `parquet:"strategy,dict"`
	Server   string  `parquet:"server,dict"`
	Tools    int     `parquet:"tools"`
	Original int     `parquet:"original"` // the list as the server gave it
	Added    int     `parquet:"added"`    // what the strategy adds to what the host loads
	AddedUSD float64 `parquet:"added_usd"`
}

// A HistoryRow is one way of compressing a session's history.
type HistoryRow struct {
	Input        int     `parquet:"input" json:"-"`
	Session      string  `parquet:"session,dict" json:"-"`
	Strategy     string  `parquet:"strategy,dict" json:"name"`
	Original     int     `parquet:"original" json:"original"` // tokens of the history that was cut
	Kept         int     `parquet:"kept" json:"kept"`         // tokens that stand in for it
	Values       int     `parquet:"values" json:"values"`     // values from before the cut that were needed after it
	InView       int     `parquet:"in_view" json:"in_view"`
	OneSearch    int     `parquet:"one_search" json:"one_search"` // not in view, but one search away
	Requests     int     `parquet:"requests" json:"requests"`     // of the user, before the cut
	RequestsKept int     `parquet:"requests_kept" json:"requests_kept"`
	SavedUSD     float64 `parquet:"saved_usd" json:"saved_usd"` // after paying for the broken cache
}

// A DiscoveryRow is one way of listing a session's tools.
type DiscoveryRow struct {
	Input     int    `parquet:"input" json:"-"`
	Session   string `parquet:"session,dict" json:"-"`
	Discovery string `parquet:"discovery,dict" json:"discovery"` // "full", "trimmed" or "smart"
	Original  int    `parquet:"original" json:"original"`        // tokens of the full lists
	Cost      int    `parquet:"cost" json:"cost"`                // the lists, searches and tolls
	Loaded    int    `parquet:"loaded" json:"loaded"`            // Cost on a host that loads every definition
	Deferred  int    `parquet:"deferred" json:"deferred"`        // Cost on a host that defers them
	Sessions  int    `parquet:"sessions" json:"sessions"`        // 1, or how many were summed
	Tools     int    `parquet:"tools" json:"tools"`              // listed
	Used      int    `parquet:"used" json:"used"`                // distinct tools that were called
	Missed    int    `parquet:"missed" json:"missed"`            // first searches that did not find their tool
}
