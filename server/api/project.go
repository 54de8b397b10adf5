package api

// Project is a ranked area of work.
type Project struct {
	Slug         string `json:"slug" doc:"Lower-case letters, digits and dashes."`
	Repo         string `json:"repo" required:"false" doc:"A git remote (https or ssh) or an absolute path. Without one, tasks run in a plain directory."`
	Base         string `json:"base" required:"false" doc:"The branch that tasks start from. Defaults to the repository's own default."`
	Runtime      string `json:"runtime" required:"false" doc:"What auto means in this project."`
	Instructions string `json:"instructions" required:"false" doc:"Added to every brief."`

	Model      string   `json:"model,omitempty" doc:"The model of tasks that name none."`
	Effort     string   `json:"effort,omitempty"`
	Permit     string   `json:"permit,omitempty" enum:"ask,sandbox,all" doc:"The most that agents may do unasked here, within each worker's own limit."`
	Labels     []string `json:"labels,omitempty" doc:"Only a worker with all of these takes the project's tasks."`
	Autonomous bool     `json:"autonomous,omitempty" doc:"Tasks that its own sessions file start without a yes."`
	Archived   bool     `json:"archived,omitempty" doc:"It takes no new items. Those that it has carry on."`

	Setup   string   `json:"setup,omitempty" doc:"A shell command for every new or restored checkout. Commands run only with the machine owner's consent."`
	Check   string   `json:"check,omitempty" doc:"A shell command that must pass before a merge lands."`
	Preview string   `json:"preview,omitempty" doc:"A shell command that serves the work on $PORT."`
	Copy    []string `json:"copy,omitempty" doc:"Ignored files, such as .env, that a worker copies into each checkout from a folder of its own."`
	Land    string   `json:"land,omitempty" enum:"merge,pull_request" doc:"Defaults to merge."`
}

// ProjectPatch changes the fields that it sets.
type ProjectPatch struct {
	Repo         *string `json:"repo,omitempty"`
	Base         *string `json:"base,omitempty"`
	Runtime      *string `json:"runtime,omitempty"`
	Instructions *string `json:"instructions,omitempty"`

	Model      *string   `json:"model,omitempty"`
	Effort     *string   `json:"effort,omitempty"`
	Permit     *string   `json:"permit,omitempty" doc:"ask, sandbox, all, or empty for each worker's own."`
	Labels     *[]string `json:"labels,omitempty"`
	Autonomous *bool     `json:"autonomous,omitempty"`
	Archived   *bool     `json:"archived,omitempty"`
	Rank       *int      `json:"rank,omitempty" minimum:"1" doc:"Moves the project to this place among all of them, from 1. Any member may."`

	Setup   *string   `json:"setup,omitempty"`
	Check   *string   `json:"check,omitempty"`
	Preview *string   `json:"preview,omitempty"`
	Copy    *[]string `json:"copy,omitempty"`
	Land    *string   `json:"land,omitempty" doc:"merge or pull_request."`
}

// Projects is a workspace's projects in rank order.
type Projects struct {
	Projects []Project `json:"projects" nullable:"false"`
}
