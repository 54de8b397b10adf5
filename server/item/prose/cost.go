package prose

import (
	"strings"
	"unicode/utf8"
)

// What a parser spends on each thing, in units of reading one byte.
const (
	byteCost  = 32
	nodeCost  = 512 // a line, an inline mark or a table cell
	levelCost = 64  // carrying one quote or list across a line
)

// Affordable gives the longest start of text that a Markdown parser gets
// through within budget, whose unit is roughly a nanosecond.
//
// Size alone would be no bound. Each inline mark may send the parser over its
// whole paragraph, each open quote or list is visited on every line, and a
// table pads every row to the width of its widest.
func Affordable(text string, budget int) string {
	var m meter
	for i := range len(text) {
		if budget -= m.cost(text[i]); budget < 0 {
			return cutBytes(text, i)
		}
	}
	return text
}

// meter prices a text byte by byte.
type meter struct {
	length, marks, widest int  // of the paragraph so far
	deepest               int  // the longest run of indentation and markers
	depth, cells          int  // of the line so far
	filled, pastMarkers   bool // the line has more than spaces; more than markers
}

func (m *meter) cost(c byte) int {
	if c == '\n' {
		return m.endLine()
	}
	m.length++
	cost := byteCost + m.marks
	blank := c == ' ' || c == '\t' || c == '\r'
	m.filled = m.filled || !blank
	m.pastMarkers = m.pastMarkers || !blank && strings.IndexByte(">-+*.)0123456789", c) < 0
	if !m.pastMarkers && (blank || c == '>') {
		m.depth++
		cost += levelCost + 4*m.depth
	}
	switch c {
	case '|':
		m.cells++
		cost += nodeCost
	case '[', ']', '*', '_', '`', '<', '~', '@', '(':
		m.marks++
		cost += nodeCost + m.length
	}
	return cost
}

func (m *meter) endLine() int {
	next := meter{deepest: max(m.deepest, m.depth)}
	if m.filled {
		next.length, next.marks, next.widest = m.length, m.marks, max(m.widest, m.cells)
	}
	*m = next
	return nodeCost*(1+m.widest) + levelCost*m.deepest
}

// cutBytes gives at most limit bytes of text, ending between characters.
func cutBytes(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}
