package workflow

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func read(source string) (api.Workflow, error) {
	var w api.Workflow
	w.Source = source
	return parse(w, func(name string) bool { return name == "builder" })
}

const plain = `steps:
  ship:
    agent: builder
    if: {approve: yes}
  approve:
    ask: Ship it?
    options: [yes, no, 1.10, null]
    needs: build
  build:
    agent: builder
`

func TestAWorkflowReadsTheSameHoweverItIsSaved(t *testing.T) {
	t.Parallel()
	want := []api.WorkflowStep{
		{Name: "build", Agent: "builder"},
		{Name: "approve", Ask: "Ship it?", Options: []string{"yes", "no", "1.10", "null"}, Needs: []string{"build"}},
		{Name: "ship", Agent: "builder", Needs: []string{"approve"}, If: map[string]string{"approve": "yes"}},
	}
	for name, source := range map[string]string{
		"plain":   plain,
		"windows": "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"marked":  "# Releases\n---\nname: release\n" + plain + "---\n",
		"quoted":  strings.NewReplacer("yes}", `"yes"}`, "needs: build", "needs:\n    - 'build'").Replace(plain),
		"merged":  "x-common: &common {agent: builder}\n" + strings.ReplaceAll(plain, "agent: builder", "<<: *common"),
	} {
		w, err := read(source)
		require.NoError(t, err, name)
		assert.Equal(t, want, w.Steps, name)
	}
}

func TestEachFaultIsGivenWithItsLine(t *testing.T) {
	t.Parallel()
	_, err := read(`steps:
  a: {agent: builder, needs: b}
  b: {agent: builder, needs: [a, c]}
  gate: {ask: Go on}
  d: {agent: nobody}
  e: {prompt: Do, if: {gate: maybe}}
  f: {prompt: Do, if: {d: yes}}
  g: {promt: Do}
  h:
  h: {prompt: Do}
  i: {ask: Go on, agent: builder}
  j: {prompt: Do, runtime: "rm -rf"}
  k: {ask: Which, options: [x, x]}
`)
	require.Error(t, err)
	want := []string{
		`3: these steps form a cycle: b needs a, which needs b.`, `3: there is no step named "c"`, `5: this workspace has no agent named "nobody"`,
		`6: gate has no option "maybe". It has: yes, no.`, `7: d asks nothing`, `8: a step has agent`, `9: h does nothing`, `10: "h" is here twice`,
		`11: i both asks`, `12: j: "rm -rf" is not a runtime`, `13: the option "x" is here twice`,
	}
	lines := strings.Split(err.Error(), "\n")
	require.Len(t, lines, len(want), err)
	for i, line := range lines {
		assert.Contains(t, line, "Line "+want[i])
	}
}

func chain(steps int) string {
	var source strings.Builder
	source.WriteString("steps:\n  s0: {prompt: Do}\n")
	for i := 1; i < steps; i++ {
		fmt.Fprintf(&source, "  s%d: {prompt: Do, needs: s%d}\n", i, i-1)
	}
	return source.String()
}

func TestWhatIsNoWorkflowIsRefused(t *testing.T) {
	t.Parallel()
	var bomb strings.Builder
	bomb.WriteString("x-0: &a0 {prompt: Do}\n")
	for i := range 40 {
		fmt.Fprintf(&bomb, "x-%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i+1, i)
	}
	for source, words := range map[string]string{
		"# nothing":                         "empty",
		"```yaml\n" + plain + "```":         "backticks",
		"steps:":                            "no steps",
		"just words":                        "Line 1: expected steps",
		"steps:\n- name: a":                 "Line 2: expected each step under its name",
		"steps:\n\ta: {prompt: Do}":         "Line 2",
		"steps: {a: {prompt: [Do]}}":        "expected text",
		plain + "---\n" + plain:             "Line 11: a second document",
		bomb.String() + "steps: {a: *a40}":  "aliases",
		"steps: &all {a: {<<: *all}}":       "aliases",
		chain(api.MaxSteps + 1):             "Line 52: there are 51 steps",
		plain + strings.Repeat("#", 32<<10): "limit is 32 KiB",
	} {
		_, err := read(source)
		assert.ErrorContains(t, err, words)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(plain)
	f.Add(chain(api.MaxSteps))
	f.Fuzz(func(t *testing.T, source string) {
		w, err := read(source)
		if err != nil {
			require.NotZero(t, api.StatusOf(err))
			return
		}
		var before []string
		for _, step := range w.Steps {
			require.Subset(t, before, step.Needs)
			before = append(before, step.Name)
		}
	})
}
