package quota

import "time"

// A Run is the outcome of replaying one timeline through every gate.
type Run struct {
	Scores    []Score    `json:"gates"` // fewest mistakes first
	Decisions []Decision `json:"-"`
	Warnings  []string   `json:"warnings,omitempty"` // what weakens the scores
}

// A Score sums up one gate.
type Score struct {
	Gate       string `json:"name" parquet:"gate"`
	Tasks      int    `json:"tasks" parquet:"tasks"`
	Downgraded int    `json:"downgraded" parquet:"downgraded"`
	Aborted    int    `json:"aborted" parquet:"aborted"`
	// CutOff counts the tasks that it let through and the limit cut off midway.
	CutOff int `json:"cut_off" parquet:"cut_off"`
	// StoppedNeedlessly counts those that it downgraded or aborted, and that would have fit.
	StoppedNeedlessly int `json:"stopped_needlessly" parquet:"stopped_needlessly"`
	Mistakes          int `json:"mistakes" parquet:"mistakes"`
	// ForecastError is the mean distance, in points of the five-hour window,
	// between what it expected a task to cost and what the task did.
	ForecastError float64 `json:"forecast_error_pct" parquet:"forecast_error_pct"`
	// Simulated is set when the readings were worked out from transcripts,
	// as if LimitUSD at API prices filled a five-hour window.
	Simulated bool    `json:"simulated" parquet:"simulated"`
	LimitUSD  float64 `json:"limit_usd,omitzero" parquet:"limit_usd"`
}

// A Decision is one gate's advice on one task, with what then happened.
type Decision struct {
	Gate              string    `json:"gate" parquet:"gate,dict"`
	Started           time.Time `json:"started" parquet:"started,timestamp(millisecond)"`
	Size              string    `json:"size" parquet:"size,dict"`
	Decision          string    `json:"decision" parquet:"decision,dict"`
	CurrentPct        float64   `json:"current_pct" parquet:"current_pct"`
	ProjectedPct      float64   `json:"projected_pct" parquet:"projected_pct"`
	ActualPct         float64   `json:"actual_pct" parquet:"actual_pct"`
	CutOff            bool      `json:"cut_off" parquet:"cut_off"`
	StoppedNeedlessly bool      `json:"stopped_needlessly" parquet:"stopped_needlessly"`
	Simulated         bool      `json:"simulated" parquet:"simulated"`
}
