package remote

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestATableFitsATerminalAndLosesNothingInAPipe(t *testing.T) {
	t.Parallel()
	draw := func(s *screen) string {
		rows := [][]string{{"a", "日本語のとても長い題名です", ""}, {"bb", "two\nlines\x1b[2J", "x"}}
		table(s, rows, "rows", "ID TITLE BY", func(row []string) []string { return row })
		return s.text.String()
	}
	assert.Equal(t, "a   日本語のとても長い題名です  -\nbb  two lines�[2J               x\n", draw(&screen{}))
	assert.Equal(t, "\x1b[2mID  TITLE             BY\x1b[0m\na   日本語のとても…   -\nbb  two lines�[2J     x\n", draw(&screen{width: 24, colour: true}))
}
