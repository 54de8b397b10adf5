package review_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/review"
	"github.com/intray/intray/server/review/reviewtest"
	"github.com/intray/intray/server/servertest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

type files = reviewtest.Files

// scene is a running task with a repository.
type scene struct {
	*servertest.Server
	*reviewtest.Repo
	t      *testing.T
	worker *api.Client
	claim  *api.Claim
	who    auth.Principal
}

func start(t *testing.T, base files) scene {
	t.Parallel()
	s := scene{Server: servertest.Start(t, servertest.Options{Lease: time.Hour}), Repo: reviewtest.New(t, base), t: t}
	s.worker = s.Worker()
	_, err := s.Owner.File(t.Context(), api.NewItem{Title: "Fix the cart"})
	require.NoError(t, err)
	s.claim, err = s.worker.Claim(t.Context(), api.ClaimRequest{Wait: 60})
	require.NoError(t, err)
	all, err := s.Guard.Request(&http.Request{Header: http.Header{"Authorization": {"Bearer " + s.Owner.Token}}})
	require.NoError(t, err)
	s.who = all[0]
	return s
}

func (s scene) send(changed files) string { return s.Send(s.worker, s.claim.ID, changed) }

func (s scene) look(commit string) {
	require.NoError(s.t, s.Reviews.Look(s.t.Context(), s.who, s.claim.Item.ID, commit))
}

func (s scene) review(pinned string) review.Review {
	r, err := s.Reviews.Get(s.t.Context(), s.who, s.claim.Item.ID, pinned)
	require.NoError(s.t, err)
	return r
}

func (s scene) file(commit, earlier, path string) review.File {
	f, err := s.Reviews.File(s.t.Context(), s.who, s.claim.Item.ID, commit, earlier, path)
	require.NoError(s.t, err, path)
	return f
}

func numbered(count int) (lines []string) {
	for n := range count {
		lines = append(lines, fmt.Sprintf("line %d\n", n+1))
	}
	return lines
}

func TestEveryKindOfChangeIsKept(t *testing.T) {
	long := strings.Join(numbered(30), "")
	s := start(t, files{"old name.txt": long, "run.sh": "run\n", "link": "a file\n", "gone": "-- a/x\n", "logo.png": "\x00a"})
	s.Git("mv", "old name.txt", "new b name.txt")
	s.Git("rm", "link", "gone")
	require.NoError(t, os.Chmod(filepath.Join(s.Dir, "run.sh"), 0o755))
	require.NoError(t, os.Symlink("run.sh", filepath.Join(s.Dir, "link")))
	commit := s.send(files{
		"logo.png": "\x00b", "empty": "", "a\nb\u202e\"é.go": "x", "naïve b/ x.txt": "diff --git a/z b/z\n\xff\r\n",
		"huge.lock": strings.Repeat("0123456789\n", 200_000), "z": "last\n",
	})

	var told []string
	for _, f := range s.review("").Files {
		told = append(told, fmt.Sprintf("%s<%s %o>%o +%d -%d binary:%t omitted:%t", f.Path, f.OldPath, f.OldMode, f.NewMode, f.Added, f.Deleted, f.Binary, f.Omitted))
	}
	assert.Equal(t, []string{
		`"a\nb\u202e\"\u00e9.go"< 0>100644 +1 -0 binary:false omitted:false`,
		"empty< 0>100644 +0 -0 binary:false omitted:false",
		"gone< 100644>0 +0 -1 binary:false omitted:false",
		"huge.lock< 0>100644 +200000 -0 binary:false omitted:true",
		"link< 100644>120000 +1 -1 binary:false omitted:false",
		"logo.png< 100644>100644 +0 -0 binary:true omitted:false",
		"naïve b/ x.txt< 0>100644 +2 -0 binary:false omitted:false",
		"new b name.txt<old name.txt 0>0 +0 -0 binary:false omitted:false",
		"run.sh< 100644>100755 +0 -0 binary:false omitted:false",
		"z< 0>100644 +1 -0 binary:false omitted:false",
	}, told)
	assert.Equal(t, []review.Line{{}, {New: 1, Text: "diff --git a/z b/z\n"}, {New: 2, Text: "\uFFFD\r\n"}}, s.file(commit, "", "naïve b/ x.txt").Lines)
	assert.Equal(t, []review.Line{{}, {Old: 1, Text: "a file\n"}, {}, {New: 1, Text: "run.sh"}}, s.file(commit, "", "link").Lines)
	assert.False(t, s.review("").Partial)
}

func TestADiffPastTheLimitsSaysThatItIsPartial(t *testing.T) {
	s := start(t, nil)
	many := files{}
	for n := range 1001 {
		many[fmt.Sprintf("many/%d", n)] = ""
	}
	s.send(many)
	assert.Len(t, s.review("").Files, 1000)
	assert.True(t, s.review("").Partial)

	s.send(files{"a": "kept\n", "b": strings.Repeat("x", api.MaxDiff)})
	r := s.review("")
	require.Len(t, r.Files, 2)
	assert.True(t, r.Partial && r.Files[0].HasLines() && r.Files[1].Omitted)
}

func TestAnUploadIsCheckedAndFenced(t *testing.T) {
	s := start(t, nil)
	commit := s.send(files{"a": "first\n"})
	put := func(base, patch string) int {
		in := api.DiffUpload{Base: base, Commit: commit, Size: int64(len(patch))}
		return api.StatusOf(s.worker.PutDiff(t.Context(), s.claim.ID, in, strings.NewReader(patch)))
	}
	const head = "diff --git a/a b/a\n--- a/a\n+++ b/a\n"
	for _, patch := range []string{"words\x00", head + "@@ -1,5 +1,5 @@\n+a\n", head + "@@ -0,0 +99999999999 @@\n+a\n"} {
		assert.Equal(t, http.StatusUnprocessableEntity, put(s.Base, patch), patch)
	}
	assert.Equal(t, http.StatusUnprocessableEntity, put("main", ""))
	_, err := s.worker.Finish(t.Context(), s.claim.ID, api.Finish{Outcome: api.StateDone})
	require.NoError(t, err)
	assert.Equal(t, http.StatusConflict, put(s.Base, ""))
	assert.Equal(t, "first\n", s.file(commit, "", "a").Lines[1].Text)
}

func TestSinceILastLooked(t *testing.T) {
	s := start(t, files{"undone": "a\n", "moved on": "a\n"})
	first := s.send(files{"same": "a\n", "revised": "a\n", "undone": "b\n", "moved on": "a\nb\n"})
	s.look(first)
	assert.Empty(t, s.review("").Earlier)
	unseen := s.send(nil)
	for range 3 {
		s.send(nil)
	}
	s.Git("checkout", s.Base)
	s.Base = s.Commit(files{"moved on": "main\na\n"})
	last := s.send(files{"same": "a\n", "revised": "a\nb\n", "fresh": "a\n", "moved on": "main\na\nb\n"})

	for range 2 { // looking again doesn't move the mark
		r := s.review("")
		assert.Equal(t, []string{last, first}, []string{r.Commit, r.Earlier})
		changed, err := s.Reviews.Since(t.Context(), s.who, r)
		require.NoError(t, err)
		since := map[string]review.Since{}
		for _, f := range changed {
			since[f.Path] = f.Since
		}
		assert.Equal(t, map[string]review.Since{"fresh": review.Fresh, "revised": review.Revised, "moved on": review.Replaced, "undone": review.Dropped}, since)
		s.look(last)
	}
	assert.Equal(t, first, s.review(first).Commit, "a pinned commit comes before a newer one")
	pruned := s.review(unseen)
	assert.Equal(t, []string{unseen, last}, []string{pruned.Wanted, pruned.Commit})
}

// What is shown as new must turn the version that was seen into the present one.
func TestTheLinesSinceALookAreExactlyWhatChanged(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edit := func(from files) files {
		to := files{}
		for n := range 40 {
			name := fmt.Sprint(n)
			lines := slices.Collect(strings.Lines(from[name]))
			for range 1 + random.IntN(4) {
				at := random.IntN(len(lines))
				added := []string{"}\n", "\n", fmt.Sprintln(random.Int())}[random.IntN(3):]
				lines = slices.Replace(lines, at, min(at+random.IntN(4), len(lines)-1), added...)
			}
			if to[name] = strings.Join(lines, ""); random.IntN(4) == 0 {
				to[name] = strings.TrimSuffix(to[name], "\n")
			}
		}
		return to
	}
	base := files{}
	for n := range 40 {
		base[fmt.Sprint(n)] = strings.Join(numbered(60), "")
	}
	s := start(t, base)
	seen := edit(base)
	earlier := s.send(seen)
	for _, now := range []files{edit(seen), edit(base)} {
		commit := s.send(now)
		for name := range now {
			before, after := slices.Collect(strings.Lines(seen[name])), slices.Collect(strings.Lines(now[name]))
			for _, line := range s.file(commit, earlier, name).Lines {
				if line.Old > 0 {
					require.Equal(t, before[line.Old-1], line.Text)
					before[line.Old-1] = ""
				}
				if line.New > 0 {
					require.Equal(t, after[line.New-1], line.Text)
					after[line.New-1] = ""
				}
			}
			assert.Equal(t, strings.Join(before, ""), strings.Join(after, ""), "the lines that aren't shown")
		}
	}
}

func TestRedactionReachesDiffs(t *testing.T) {
	const key = "-----BEGIN MADE-UP KEY-----\nmade-up-0123456789abcdef"
	s := start(t, nil)
	commit := s.send(files{"key.pem": "# " + key + "\n"})
	redacted, err := s.Redactions.Redact(t.Context(), s.who, api.Redaction{Text: key})
	require.NoError(t, err)
	assert.EqualValues(t, 1, redacted.Diffs)
	assert.Equal(t, []review.Line{{}, {New: 1, Text: "# [redacted]\n"}, {New: 2, Text: "[redacted]\n"}}, s.file(commit, "", "key.pem").Lines)
}
