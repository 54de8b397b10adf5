package browsertest

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Audit fails the test if axe-core finds a serious or critical fault in the page as it now is.
func (tab *Tab) Audit() {
	tab.t.Helper()
	if !Eval[bool](tab, `"axe" in window`) {
		_, here, _, _ := runtime.Caller(0)
		axe, err := os.ReadFile(filepath.Join(filepath.Dir(here), "../../.tools/node_modules/axe-core/axe.min.js"))
		require.NoError(tab.t, err, "axe-core is missing. Run make test, which installs it.")
		Eval[bool](tab, string(axe)+"\n;true")
	}
	// A frame that holds an agent's page is not ours to judge.
	faults := Eval[[]string](tab, `axe.run({iframes: false, preload: false, resultTypes: ["violations"]}).then(({violations}) => violations
		.filter(({impact}) => impact === "serious" || impact === "critical")
		.flatMap(({id, nodes}) => nodes.map(node => id + " at " + node.target + ": " + node.failureSummary)))`)
	assert.Empty(tab.t, faults, Eval[string](tab, "location.href"))
}
