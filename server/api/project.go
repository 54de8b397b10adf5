package api

// Project is a ranked area of work.
type Project struct {
	Slug         string `json:"slug" doc:"Lower-case letters, digits and dashes."`
	Repo         string `json:"repo" required:"false" doc:"A git remote (https or ssh) or an absolute path. Without one, tasks run in a plain directory."`
	Base         string `json:"base" required:"false" doc:"The branch that tasks start from. Defaults to the repository's own default."`
	Runtime      string `json:"runtime" required:"false" doc:"What auto means in this project."`
	Instructions string `json:"instructions" required:"false" doc:"Added to every brief."`
}

// ProjectPatch changes the fields that it sets.
type ProjectPatch struct {
	Repo         *string `json:"repo,omitempty"`
	Base         *string `json:"base,omitempty"`
	Runtime      *string `json:"runtime,omitempty"`
	Instructions *string `json:"instructions,omitempty"`
}

// Projects is a workspace's projects in rank order.
type Projects struct {
	Projects []Project `json:"projects" nullable:"false"`
}
