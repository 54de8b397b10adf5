package tasklist

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// headerWithin is how many rows may stand above the header, such as a title.
const headerWithin = 10

// separatorLine is Excel's way for a file to name its separator.
var separatorLine = regexp.MustCompile(`\A"?(?i:sep)=([^"\n])"?[,;\t]*\n`)

// header is the row that names a table's columns.
type header struct {
	line      int
	separator rune
	known     int // how many of its columns mean something
}

func newCSV(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

// findHeader gives the row and the separator that make the most known columns, with a title among them.
func findHeader(text string) (best header) {
	separators := []rune{',', ';', '\t', '|'}
	if named := separatorLine.FindStringSubmatch(text); named != nil {
		separators = []rune(named[1])
	}
	var widest int
	for _, separator := range separators {
		r := newCSV(text, separator)
		for range headerWithin {
			cells, err := r.Read()
			if err != nil {
				continue
			}
			var known int
			names := columnNames(cells)
			for _, name := range names {
				if isKnown(name) {
					known++
				}
			}
			titled := slices.ContainsFunc(names, func(name string) bool { return slices.Contains(columns[title], name) })
			if line, _ := r.FieldPos(0); titled && (known > best.known || known == best.known && line == best.line && len(cells) > widest) {
				best, widest = header{line, separator, known}, len(cells)
			}
		}
	}
	return best
}

func readCSV(found *entries, text string) error {
	head := findHeader(text)
	if head.known == 0 {
		return fmt.Errorf("none of its first %d rows names a column Title or Summary: add a header, or give --format list for a task a line", headerWithin)
	}
	r := newCSV(text, head.separator)
	table := table{found, map[string]bool{}}
	var names []string
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			table.noteUnread()
			return nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok && bad.StartLine < head.line {
			continue
		} else if ok {
			return fmt.Errorf(`line %d has a stray or unclosed quote: put a cell that holds a " in quotes, and write each as ""`, bad.StartLine)
		} else if err != nil {
			return err
		}
		switch line, _ := r.FieldPos(0); {
		case line == head.line:
			names = columnNames(cells)
		case line < head.line || slices.Equal(columnNames(cells), names): // a header may come again on each page
		case join("", cells...) == "```": // the end of a block that was pasted from a chat
		case len(cells) > len(names) && join("", cells[len(names):]...) != "":
			return fmt.Errorf("line %d has %d cells, and the header has %d: put quotes around a cell that holds a %q", line, len(cells), len(names), head.separator)
		case join("", cells...) != "":
			one := row{}
			for i, name := range names {
				if one[name] = append(one[name], ""); i < len(cells) {
					one[name][len(one[name])-1] = cells[i]
				}
			}
			if err := table.add(line, one); err != nil {
				return err
			}
		}
	}
}
