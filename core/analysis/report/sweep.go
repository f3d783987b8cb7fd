package report

// Sweep ranks the configurations of runs whose settings vary.
type Sweep struct {
	Measure       string   `json:"measure"` // by which trials are ranked
	LowerIsBetter bool     `json:"lower_is_better,omitempty"`
	Settings      []string `json:"settings"` // that vary
	// Trials has the best first, and those with no score last.
	Trials []SweepTrial `json:"trials"`
	// Importance has the most important first. It is empty where the trials cannot tell, and Note then says why.
	Importance []Importance `json:"importance"`
	Note       string       `json:"note,omitempty"`
}

// SweepTrial is the runs of one configuration.
type SweepTrial struct {
	Name     string         `json:"name"`
	Settings map[string]any `json:"settings"`
	Runs     []string       `json:"runs"`
	Diverged int            `json:"diverged,omitempty"` // runs
	Score    *Estimate      `json:"score"`              // nil if it has none
}

// Importance is the share of the variance between the trials' scores that a setting takes part in, with its 95% interval.
type Importance struct {
	Setting string `json:"setting"`
	// With lists the settings that change in step with it, so that their effects cannot be told apart.
	With       []string `json:"with,omitempty"`
	Importance float64  `json:"importance"`
	Low        float64  `json:"low"`
	High       float64  `json:"high"`
}
