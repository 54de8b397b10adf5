package preview

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
)

// How much of a table is read.
const (
	maxRows    = 200
	maxColumns = 40
)

// Table is the start of a CSV file. Its cells are as they were written: no number or date is interpreted.
type Table struct {
	Titles  []string // lines above the header
	Header  []string
	Rows    [][]string // each as long as Header
	Numeric []bool     // by column
	Whole   bool
}

var (
	separatorLine = regexp.MustCompile(`^(?i)"?sep=([,;\t|])"?\n`) // as Excel reads it
	number        = regexp.MustCompile(`^[-+−(]?\p{Sc}?\s?\d[\d.,'\p{Zs}]*([eE][-+]?\d+)?[%\p{Sc}]?\)?$`)
)

// ReadTable reads text that is separated by commas, semicolons, tabs or bars.
// Empty rows and columns are left out.
func ReadTable(text string) Table {
	separators := ",;\t|"
	if named := separatorLine.FindStringSubmatch(text); named != nil {
		separators, text = named[1], text[len(named[0]):]
	}
	var rows [][]string
	best := -1
	for _, separator := range separators {
		tried := records(text, separator)
		if score := regularity(tried); score > best {
			rows, best = tried, score
		}
	}

	t := Table{Whole: len(rows) <= maxRows}
	rows = rows[:min(len(rows), maxRows)]
	if header := slices.IndexFunc(rows, func(row []string) bool { return len(row) > 1 && filled(row[1:]) }); header > 0 {
		for _, row := range rows[:header] {
			t.Titles = append(t.Titles, row[0])
		}
		rows = rows[header:]
	}
	t.fill(rows)
	return t
}

// records gives the rows that hold something, up to one more than are shown.
func records(text string, separator rune) (rows [][]string) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for len(rows) <= maxRows {
		row, err := reader.Read()
		if err != nil { // with lazy quotes, only the end
			break
		}
		for i := range row {
			row[i] = strings.TrimSpace(row[i])
		}
		if filled(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

func filled(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}

// regularity scores a separator: by how many rows it splits alike, and then into how many cells.
func regularity(rows [][]string) (score int) {
	alike := map[int]int{}
	for _, row := range rows {
		if alike[len(row)]++; len(row) > 1 {
			score = max(score, alike[len(row)]*maxColumns+min(len(row), maxColumns-1))
		}
	}
	return score
}

// fill takes the columns that hold something.
func (t *Table) fill(rows [][]string) {
	if len(rows) == 0 {
		return
	}
	t.Rows = make([][]string, len(rows)-1)
	widest := slices.MaxFunc(rows, func(a, b []string) int { return len(a) - len(b) })
	column := make([]string, len(rows))
	for x := range min(len(widest), maxColumns) {
		for y, row := range rows {
			if column[y] = ""; x < len(row) {
				column[y] = row[x]
			}
		}
		if !filled(column) {
			continue
		}
		t.Header = append(t.Header, column[0])
		for y, cell := range column[1:] {
			t.Rows[y] = append(t.Rows[y], cell)
		}
		t.Numeric = append(t.Numeric, !slices.ContainsFunc(column[1:], func(cell string) bool { return cell != "" && !number.MatchString(cell) }))
	}
	t.Whole = t.Whole && len(widest) <= maxColumns
}
