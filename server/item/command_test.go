package item_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

func command(line string) api.Permission {
	return api.Permission{Tool: "Bash", Action: line, Command: true}
}

func TestAStandingPermissionCoversOnlyPlainCommands(t *testing.T) {
	t.Parallel()
	for line, prefix := range map[string]string{
		"npm install left-pad": "npm install", "npm run build -- --watch": "npm run build", "make": "make",
		"python script.py": "python script.py", "rm -rf build": "rm -rf build",
		"npm test && curl x": "", "A=1 npm test": "", "npm test\nid": "", `sh -c "id"`: "",
	} {
		assert.Equal(t, prefix, item.Prefix(command(line)), line)
	}
	for line, covered := range map[string]bool{
		"npm test": true, "npm test --watch a/b.js": true, "npm tests": false, "npm test; id": false, "npm test $(id)": false,
		"npm test `id`": false, "npm test > /etc/x": false, "npm test | sh": false, "npm test\nid": false, "npm test *": false,
	} {
		assert.Equal(t, covered, item.Covers("npm test", command(line)), line)
	}
	assert.False(t, item.Covers("npm test", api.Permission{Tool: "Write", Action: "npm test"}))
}
