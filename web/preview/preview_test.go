package preview_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/intray/intray/web/preview"
)

func utf16(t *testing.T, text string) string {
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestTablesAsSpreadsheetsSaveThem(t *testing.T) {
	t.Parallel()
	want := preview.Table{
		Header: []string{"Plan", "Price"}, Rows: [][]string{{"Café, large", "1,50"}, {"Tea", "12"}}, Numeric: []bool{false, true}, Whole: true,
	}
	for name, saved := range map[string]string{
		"commas":         "Plan,Price\n\"Café, large\",\"1,50\"\nTea,12",
		"spaced":         "Plan, Price\r\"Café, large\", \"1,50\"\rTea , 12\r",
		"semicolons":     "\uFEFFPlan;Price\r\nCafé, large;1,50\r\nTea;12\r\n",
		"Windows-1252":   "Plan;Price\nCaf\xe9, large;1,50\nTea;12\n",
		"Unicode text":   utf16(t, "Plan\tPrice\r\nCafé, large\t1,50\r\nTea\t12\r\n"),
		"a sep line":     "sep=|\nPlan|Price\nCafé, large|1,50\nTea|12\n",
		"an empty frame": ";;;\n;Plan;Price;\n;Café, large;1,50;\n\n;;;\n;Tea;12;\n",
	} {
		assert.Equal(t, want, preview.ReadTable(preview.Text([]byte(saved))), name)
	}
	want.Titles = []string{"Prices, by plan", "March"}
	assert.Equal(t, want, preview.ReadTable("Prices, by plan;\nMarch\n;\nPlan;Price\nCafé, large;1,50\nTea;12\n"))

	assert.Equal(t, [][]string{{"two\nlines", `5" disk`, ""}, {"a", "b", "c"}}, preview.ReadTable("x,y\n\"two\nlines\",5\" disk\na,b,c").Rows)
	assert.Equal(t, [][]string{{"1"}}, preview.ReadTable("only\n1\n").Rows)
	assert.Empty(t, preview.ReadTable("").Header)
	for _, huge := range []string{strings.Repeat("a,b\n", 1000), strings.Repeat("a,", 1000)} {
		table := preview.ReadTable(huge)
		assert.False(t, table.Whole)
		assert.Less(t, len(table.Header)*(len(table.Rows)+1), 500)
	}
}

func TestTextThatIsCutInACharacterStaysUTF8(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "長\uFFFD", preview.Text([]byte("長長")[:5]))
	assert.Equal(t, "Café", preview.Text([]byte("Caf\xe9")))
}

func TestADesignLosesTheTagsThatConnect(t *testing.T) {
	t.Parallel()
	const design = `<LINK rel=preconnect href=//example.com><iframe srcdoc="&lt;link>"></iframe><a href="#top">é`
	for _, saved := range []string{design, utf16(t, design)} {
		assert.Equal(t, `<x-LINK rel=preconnect href=# x-href=//example.com><x-iframe srcdoc="&lt;link>"></iframe><a href="#top">é`, preview.Design([]byte(saved)))
	}
}
