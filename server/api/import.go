package api

// MaxImport is how many tasks one import may file.
const MaxImport = 5000

// Import is a list of tasks, to be filed all together or not at all.
type Import struct {
	Tasks  []ImportTask `json:"tasks" doc:"At most 5,000."`
	Start  Start        `json:"start,omitempty" enum:"now,later" doc:"Defaults to later."`
	DryRun bool         `json:"dry_run,omitempty" doc:"Say what would happen, and file nothing."`
}

// ImportTask is one task of an Import. It is known again by its key or, without
// one, by its project, title, body and under, even after it is closed.
type ImportTask struct {
	Line     int      `json:"line,omitempty" doc:"Its place in the file, for refusals to name. Defaults to its place in the list."`
	Title    string   `json:"title"`
	Body     string   `json:"body,omitempty"`
	Priority Priority `json:"priority,omitempty"`
	Project  string   `json:"project,omitempty"`
	Agent    string   `json:"agent,omitempty"`
	Runtime  string   `json:"runtime,omitempty"`
	Key      string   `json:"key,omitempty"`
	Parent   int      `json:"parent,omitempty" doc:"The place in the list, from 1, of an earlier task."`
	Under    string   `json:"under,omitempty" doc:"What it is listed under. It only tells alike tasks apart."`
}

// Imported is the reply to Import.
type Imported struct {
	Filed   int            `json:"filed"`
	Repeats int            `json:"repeats"`
	Tasks   []ImportedTask `json:"tasks" nullable:"false" doc:"In the order of the request."`
}

// ImportedTask says which item an ImportTask is.
type ImportedTask struct {
	Line   int    `json:"line"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	Repeat bool   `json:"repeat,omitempty" doc:"It was there already, and is unchanged."`
}
