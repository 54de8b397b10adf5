package api

// MaxDiff is the most bytes of a diff that a worker sends. It cuts a longer one
// off there, and the server takes a diff of just that size to be incomplete.
const MaxDiff = 32 << 20

// DiffUpload describes the output of git diff-tree -p -M --full-index Base Commit.
type DiffUpload struct {
	Base   string // the last commit that Commit shares with the base branch
	Commit string // the checkpoint's
	Size   int64  // in bytes
}

// Diff is what a task's latest checkpoint changes in its base.
type Diff struct {
	Commit  string     `json:"commit"`
	Base    string     `json:"base"`
	Partial bool       `json:"partial" doc:"More files changed than it lists."`
	Files   []DiffFile `json:"files" nullable:"false"`
}

// DiffFile is the change to one file.
type DiffFile struct {
	Path    string `json:"path" doc:"Quoted if it could pass for another."`
	OldPath string `json:"old_path,omitempty" doc:"Set if it was renamed."`
	Added   int    `json:"added"`
	Deleted int    `json:"deleted"`
	Patch   string `json:"patch,omitempty" doc:"A unified diff. Only with ?path=."`
}

// DiffQuery selects a diff, or a part of one.
type DiffQuery struct {
	Commit string `query:"commit" doc:"Defaults to the latest checkpoint's."`
	Path   string `query:"path" doc:"Gives only this file, with its patch."`
	New    bool   `query:"new" doc:"Gives only what differs from the last other diff that I looked at."`
}
