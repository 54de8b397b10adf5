package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// mutation breaks one line of the product, for one build alone.
type mutation struct{ file, sound, broken string }

var mutations = []mutation{
	// The fence is in two places: a session's token ends with it, and its writes are checked again in the batch.
	{"db/authdb/auth.sql.go", ` AND s.state = 'running' AND (t.expires_at`, ` AND (t.expires_at`},
	{"server/item/session.go", `return task != nil && task.Running(epoch)`, `return task != nil && task.Running(max(epoch, task.Epoch))`},
	// A stream resumes one change too early.
	{"server/stream/handler.go", `return cursor, nil`, `return max(cursor-1, 0), nil`},
	// A task resumes without its answer.
	{"server/brief/brief.go", `if len(thread.fresh) > 0 {`, `if false {`},
	// A lane's count is overwritten.
	{"db/ledgerdb/ledger.sql.go", `items = lane_counts.items + excluded.items`, `items = excluded.items`},
}

var builds string // a directory

func TestMain(m *testing.M) {
	playPart()
	var err error
	if builds, err = os.MkdirTemp("", "intray-builds-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(builds)
	m.Run()
}

var buildSound = sync.OnceValues(func() (string, error) { return build("sound") })

func soundBinary(t *testing.T) string {
	t.Helper()
	binary, err := buildSound()
	require.NoError(t, err)
	return binary
}

func brokenBinary(t *testing.T) string {
	t.Helper()
	replace := map[string]string{}
	for i, m := range mutations {
		path, err := filepath.Abs(filepath.Join("..", "..", m.file))
		require.NoError(t, err)
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, 1, strings.Count(string(source), m.sound), "%s must have this exactly once, or else the mutation must follow it: %s", m.file, m.sound)
		replace[path] = filepath.Join(builds, fmt.Sprint(i, ".go"))
		require.NoError(t, os.WriteFile(replace[path], []byte(strings.Replace(string(source), m.sound, m.broken, 1)), 0o600))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	require.NoError(t, err)
	path := filepath.Join(builds, "overlay.json")
	require.NoError(t, os.WriteFile(path, overlay, 0o600))

	soundBinary(t) // first, so that the packages which both have are compiled once
	binary, err := build("broken", "-overlay", path)
	require.NoError(t, err)
	return binary
}

// build has the race detector if the tests have, and so shares their compiled packages.
func build(name string, flags ...string) (string, error) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		flags = append(flags, "-race")
	}
	binary := filepath.Join(builds, name)
	output, err := exec.Command("go", slices.Concat([]string{"build", "-ldflags=-w", "-o", binary}, flags, []string{"../intray"})...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("build intray: %w\n%s", err, output)
	}
	return binary, nil
}
