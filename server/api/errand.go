package api

import "time"

// ErrandQuery asks what a worker should be doing outside of sessions.
type ErrandQuery struct {
	Seen string `query:"seen" doc:"The tag of the last reply."`
	Wait int    `query:"wait" minimum:"0" maximum:"600" doc:"Seconds to wait for a reply with another tag."`
}

// Errands is all that a worker should be doing outside of sessions. It ends what is no longer listed.
type Errands struct {
	Tag      string          `json:"tag"`
	Previews []PreviewErrand `json:"previews" nullable:"false"`
	Pulls    []PullErrand    `json:"pulls" nullable:"false"`
}

// PreviewTime is how long a preview lasts, its set-up included.
const PreviewTime = 30 * time.Minute

// Preview is a run of a project's preview command on a task's work.
type Preview struct {
	ID     string    `json:"id"`
	Commit string    `json:"commit" doc:"Of the checkpoint that it shows."`
	URL    string    `json:"url,omitempty" doc:"Empty while it starts."`
	Until  time.Time `json:"until"`
}

// PreviewErrand is a preview that a worker should be running.
type PreviewErrand struct {
	Preview
	Task    string  `json:"task"`
	Project Project `json:"project"`
	Consent string  `json:"consent,omitempty" doc:"As in a claim."`
}

// PreviewReport says that a preview is up, or with no URL, that it has ended.
type PreviewReport struct {
	_       tolerant `additionalProperties:"true"`
	ID      string   `json:"id"`
	URL     string   `json:"url,omitempty" doc:"http or https."`
	Failure string   `json:"failure,omitempty" doc:"Why it ended, with its output, if it failed. The last 16 KiB are kept."`
}

// PullState is where a pull request stands.
type PullState string

// The states of a pull request.
const (
	PullOpen   PullState = "open"
	PullClosed PullState = "closed"
	PullMerged PullState = "merged"
)

// PullRequest is a task's pull request, or merge request, on a forge.
type PullRequest struct {
	_      tolerant  `additionalProperties:"true"`
	URL    string    `json:"url" doc:"http or https."`
	Number int       `json:"number" minimum:"0"`
	Commit string    `json:"commit" doc:"The head that the worker pushed."`
	State  PullState `json:"state,omitempty" enum:"open,closed,merged" doc:"The server sets it."`
}

// PullErrand is a pull request that a worker should be watching.
type PullErrand struct {
	PullRequest
	Task     string `json:"task"`
	Repo     string `json:"repo"`
	Approved bool   `json:"approved" doc:"A merge pick stands for its commit. Otherwise, an auto-merge that a worker asked for should be turned off."`
}

// PullReport is a pull request as the forge has it now. What the server has
// heard before changes nothing, so a worker need remember nothing.
type PullReport struct {
	_         tolerant      `additionalProperties:"true"`
	Number    int           `json:"number"`
	State     PullState     `json:"state,omitempty" enum:"open,closed,merged"`
	Head      string        `json:"head,omitempty" doc:"The commit at its head."`
	Landed    string        `json:"landed,omitempty" doc:"The commit that merged it."`
	Conflict  bool          `json:"conflict,omitempty" doc:"Its head conflicts with the base."`
	AutoMerge bool          `json:"auto_merge,omitempty" doc:"The forge is set to merge it."`
	Failed    []FailedCheck `json:"failed,omitempty" maxItems:"100" doc:"Of its head."`
	Comments  []PullComment `json:"comments,omitempty" maxItems:"100" doc:"The newest, oldest first, and only collaborators'."`
	Trouble   string        `json:"trouble,omitempty" doc:"In place of the rest: why the forge has long been unreadable, and the remedy."`
}

// FailedCheck is a check of the forge's that failed.
type FailedCheck struct {
	_      tolerant `additionalProperties:"true"`
	Name   string   `json:"name"`
	Output string   `json:"output,omitempty" doc:"Its address, or the end of its log."`
}

// PullComment is a review comment. Its text is untrusted.
type PullComment struct {
	_      tolerant `additionalProperties:"true"`
	ID     string   `json:"id" doc:"Unique in the pull request."`
	Author string   `json:"author"`
	Path   string   `json:"path,omitempty"`
	Line   int      `json:"line,omitempty"`
	Text   string   `json:"text"`
}
