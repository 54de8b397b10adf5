package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

// A graph's measures, in pixels.
const (
	boxWidth, boxHeight = 150, 46
	boxGap, rowGap      = 14, 30
	boxCharacters       = 20
)

// box is a step in a drawing or, without a name, the room for a line to pass through a row.
type box struct {
	key, name, caption string
	look, url          string
	gate, here         bool
	needs              []string // the keys of boxes before it

	row, x int // x is its middle
}

func (b *box) width() int {
	if b.name == "" {
		return 0
	}
	return boxWidth
}

func (b *box) top() int { return b.row * (boxHeight + rowGap) }

// graph is boxes in rows, with lines that run down from each row to the next.
type graph struct {
	boxes         []*box
	lines         []string // SVG paths
	width, height int
}

// layOut takes boxes that come after those that they need.
func layOut(boxes []*box) graph {
	g, byKey := graph{boxes: boxes}, map[string]*box{}
	var rows [][]*box
	add := func(b *box) {
		if byKey[b.key] = b; b.row == len(rows) {
			rows = append(rows, nil)
		}
		rows[b.row] = append(rows[b.row], b)
	}
	for _, b := range boxes {
		for _, key := range b.needs {
			b.row = max(b.row, byKey[key].row+1)
		}
		// A line that skips rows gets a place in each, so that it passes behind no box.
		b.needs = slices.Clone(b.needs)
		for i := range b.needs {
			for from := byKey[b.needs[i]]; from.row+1 < b.row; from = byKey[b.needs[i]] {
				if b.needs[i] += "|"; byKey[b.needs[i]] == nil {
					add(&box{key: b.needs[i], needs: []string{from.key}, row: from.row + 1})
				}
			}
		}
		add(b)
	}
	for _, row := range rows {
		g.width = max(g.width, spread(row, byKey))
	}
	for _, b := range slices.Concat(rows...) {
		for _, key := range b.needs {
			g.lines = append(g.lines, line(byKey[key], b))
		}
	}
	g.height = len(rows)*(boxHeight+rowGap) - rowGap
	return g
}

// spread centres a row on zero, with each box near those that it needs. It gives the row's width.
func spread(row []*box, byKey map[string]*box) (width int) {
	for _, b := range row {
		for _, key := range b.needs {
			b.x += byKey[key].x / len(b.needs)
		}
		width += b.width() + boxGap
	}
	slices.SortStableFunc(row, func(a, b *box) int { return cmp.Compare(a.x, b.x) })
	left := (boxGap - width) / 2
	for _, b := range row {
		b.x, left = left+b.width()/2, left+b.width()+boxGap
	}
	return width - boxGap + 2 // room for the outlines
}

func line(from, to *box) string {
	bend := to.top() - rowGap/2
	path := fmt.Sprintf("M%d %dC%d %d %d %d %d %d", from.x, from.top()+boxHeight, from.x, bend, to.x, bend, to.x, to.top())
	if to.name == "" {
		path += fmt.Sprintf("v%d", boxHeight)
	}
	return path
}

func fitBox(text string) string {
	if characters := []rune(text); len(characters) > boxCharacters {
		return string(characters[:boxCharacters-1]) + "…"
	}
	return text
}

// planGraph draws a workflow as it is written.
func planGraph(steps []api.WorkflowStep) graph {
	boxes := make([]*box, len(steps))
	for i, step := range steps {
		caption := cmp.Or(step.Ask, step.Agent, step.Runtime, "any agent")
		var picks []string
		for _, gate := range slices.Sorted(maps.Keys(step.If)) {
			picks = append(picks, step.If[gate])
		}
		if picks != nil {
			caption = "if " + strings.Join(picks, ", ") + " · " + caption
		}
		boxes[i] = &box{key: step.Name, name: step.Name, caption: caption, gate: step.Ask != "", needs: step.Needs}
	}
	return layOut(boxes)
}

// liveGraph draws a run's steps as they stand.
func (f Frame) liveGraph(steps []api.Row, here string) graph {
	boxes := make([]*box, len(steps))
	for i, step := range steps {
		boxes[i] = &box{
			key: step.ID, name: step.Step.Name, caption: step.StepState(), look: stepLook(step), needs: step.Step.Needs,
			url: f.itemURL(step.ID), gate: step.Kind != api.KindTask, here: step.ID == here,
		}
	}
	return layOut(boxes)
}

func stepLook(step api.Row) string {
	switch {
	case step.Step.Skipped, step.Step.Closed:
		return "skipped"
	case step.Lane == api.LaneDone:
		return "over"
	}
	return mark(step)
}
