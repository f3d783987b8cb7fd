package report

// Labs holds SLM Lab's own metrics.
type Labs struct {
	Sessions []Session `json:"sessions"`
	Trials   []Trial   `json:"trials"`
	// Experiment is the first of Experiments that is a search, or nil.
	Experiment  *Experiment  `json:"experiment"`
	Experiments []Experiment `json:"experiments"`
}

// Session is the result of one SLM Lab session log.
type Session struct {
	Experiment int    `json:"experiment"` // an index into Report.Experiments
	Trial      int    `json:"trial"`
	Session    int    `json:"session"`
	Kind       string `json:"kind"` // "train", "eval" or "ckpt-eval"
	File       string `json:"file"` // within the experiment's folder
	// Body, as "agent,environment,body", is set where each body of a space session has logs of its own.
	Body    string            `json:"body,omitempty"`
	Rows    int               `json:"rows"`
	Metrics map[string]Number `json:"metrics"`
	Bodies  map[string]Body   `json:"bodies,omitempty"` // v2 and v3, keyed "agent,environment,body"
}

// Body is the result of one body of a v2 or v3 session.
type Body struct {
	Env       string `json:"env"`
	Rows      int    `json:"rows"`
	Strength  Number `json:"strength"`
	Speed     Number `json:"speed"`
	Stability Number `json:"stability"`
}

// Trial is the result of an SLM Lab trial, from its sessions' logs of one kind.
type Trial struct {
	Experiment int               `json:"experiment"` // an index into Report.Experiments
	Trial      int               `json:"trial"`
	Kind       string            `json:"kind"`
	Sessions   []int             `json:"sessions"`
	Metrics    map[string]Number `json:"metrics"`
}

// Experiment is one SLM Lab output folder.
type Experiment struct {
	Folder     string `json:"folder"`
	SpecName   string `json:"spec_name"`
	Generation string `json:"generation"` // "v2", "v3.1", "v3.2", "v4" or "v5"
	// SessionMetrics and TrialMetrics name this generation's metrics in the lab's order.
	SessionMetrics []string   `json:"session_metrics"`
	TrialMetrics   []string   `json:"trial_metrics"`
	Baselines      []Baseline `json:"baselines"`
	SortedBy       string     `json:"sorted_by"`
	TrialOrder     []int      `json:"trial_order"`
	// Variables holds each searched setting's value in each trial.
	Variables map[string]map[int]any `json:"variables"`
}

// Baseline is what SLM Lab's metrics on one environment are measured against.
type Baseline struct {
	Env    string  `json:"env"`
	Source string  `json:"source"`
	Random Number  `json:"random_baseline"`
	Solved *Number `json:"std_epi_reward,omitempty"` // v2 and v3
	Steps  *Number `json:"std_timestep,omitempty"`   // v2 and v3
}
