package api

// Fleet is what holds for all of a workspace's workers.
type Fleet struct {
	Paused         bool     `json:"paused" doc:"Everything is paused."`
	PausedProjects []string `json:"paused_projects" nullable:"false"`
	Caps           Caps     `json:"caps"`
}

// Pause pauses or resumes a project, or everything.
type Pause struct {
	Project string `json:"project,omitempty" doc:"A project's slug. Left out, it means everything."`
	Paused  bool   `json:"paused"`
}

// Caps is the most that agents may use before a person is asked.
type Caps struct {
	Task Amounts `json:"task" doc:"For each task."`
	Day  Amounts `json:"day" doc:"For the whole workspace, in a day of UTC."`
}

// Amounts is a quantity of each thing that is capped. As a cap, 0 means none.
type Amounts struct {
	Minutes  float64 `json:"minutes" required:"false" minimum:"0"`
	Sessions int64   `json:"sessions" required:"false" minimum:"0"`
	Tokens   int64   `json:"tokens" required:"false" minimum:"0"`
	Cost     float64 `json:"cost" required:"false" minimum:"0" doc:"In US dollars."`
}

// UsageQuery selects the days of a UsageReport.
type UsageQuery struct {
	Days int `query:"days" minimum:"1" maximum:"90" doc:"How many days, ending today. Defaults to 14."`
}

// UsageReport is what was used, by day and project, oldest first.
type UsageReport struct {
	Days []string   `json:"days" nullable:"false" doc:"Every day that it covers."`
	Rows []UsageRow `json:"rows" nullable:"false"`
}

// UsageRow sums the sessions that one project started on one day of UTC.
type UsageRow struct {
	Day     string `json:"day" doc:"Such as 2027-01-31."`
	Project string `json:"project"`
	Amounts
	NoTokens int64 `json:"no_tokens" doc:"The sessions whose tokens are unknown."`
	NoCost   int64 `json:"no_cost" doc:"The sessions whose cost is unknown."`
}
