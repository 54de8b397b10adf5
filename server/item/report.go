package item

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/intray/intray/server/api"
)

const (
	maxAddress = 2000 // bytes
	maxName    = 500  // bytes in a name that comes from a forge
)

var commitID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// CheckCommits refuses any id but an empty one and a commit's.
func CheckCommits(ids ...string) error {
	for _, id := range ids {
		if id != "" && !commitID.MatchString(id) {
			return api.Invalid("%.80q names no commit. Give its full id, in lower case.", id)
		}
	}
	return nil
}

// CheckAddress refuses what a page must not link to.
func CheckAddress(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil ||
		len(address) > maxAddress || address != api.Clean(address) {
		return api.Invalid("%.80q is no address to show. Give an http or https URL, without a password.", address)
	}
	return nil
}

// CheckFinish tidies and checks a worker's report of a session's end, in place.
func CheckFinish(in *api.Finish) error {
	in.Result, in.Output = api.Clip(in.Result, api.MaxText), api.Clip(in.Output, api.MaxText)
	if in.Outcome != api.StateFailed {
		in.Failure = nil
	}
	if in.Failure != nil {
		in.Failure = &api.Failure{Step: in.Failure.Step, Output: Tail(in.Failure.Output)}
	}
	if in.Pull == nil {
		return CheckCommits(in.Landed)
	}
	return cmp.Or(CheckCommits(in.Landed, in.Pull.Commit), CheckAddress(in.Pull.URL))
}

// CheckPullReport tidies and checks a worker's report of a pull request, in place.
func CheckPullReport(in *api.PullReport) error {
	in.Trouble, in.Landed = Tail(in.Trouble), cmp.Or(in.Landed, in.Head)
	for i, check := range in.Failed {
		in.Failed[i] = api.FailedCheck{Name: api.Clip(check.Name, maxName), Output: Tail(check.Output)}
	}
	for i := range in.Comments {
		c := &in.Comments[i]
		c.Author, c.Path, c.Text = api.Clip(c.Author, maxName), api.Clip(c.Path, maxName), api.Clip(c.Text, maxQuestion)
	}
	if in.Trouble == "" && (in.State == "" || in.Head == "") {
		return api.Invalid("Give the pull request's state and head, or the trouble in reading them.")
	}
	return CheckCommits(in.Head, in.Landed)
}

// Tail cleans a command's output and keeps its end, which is where the cause is.
func Tail(output string) string {
	if output = api.Clean(output); len(output) > api.MaxOutput {
		return "[… clipped]\n" + strings.ToValidUTF8(output[len(output)-api.MaxOutput:], "")
	}
	return output
}
