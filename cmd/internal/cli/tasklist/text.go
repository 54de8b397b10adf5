package tasklist

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/intray/intray/server/api"
)

var (
	listItem    = regexp.MustCompile(`^(?:(?:[-*+•◦–]|\d{1,9}[.)])(?:[\s\p{Zs}]+|$))?(?:\[([ xX-]?)\](?:[\s\p{Zs}]+|$))?`)
	heading     = regexp.MustCompile(`^(#{1,6})\s+(.*?)(?:\s+#+)?$`)
	underline   = regexp.MustCompile(`^(?:={3,}|-{3,})$`)
	rule        = regexp.MustCompile(`^(?:[-*_=]\s*){3,}$`)
	fence       = regexp.MustCompile("^(?:```+[^`]*$|~~~)")
	struck      = regexp.MustCompile(`^~~[^~]+~~$`)
	frontMatter = regexp.MustCompile(`(?s)\A---\n\w+:.*?\n---\n`)
	comment     = regexp.MustCompile(`(?ms)^ {0,3}<!--.*?-->`)
)

// textLine is a line without its indent.
type textLine struct {
	n, indent int
	text      string
	code      bool
	level     int // of a heading
}

// marker gives the bullet, number or check box that starts a list's item.
func (l textLine) marker() string {
	if l.code || l.level > 0 {
		return ""
	}
	return listItem.FindString(l.text)
}

// scan finds the code and the headings, and blanks what is not content.
func scan(text string) (lines []textLine) {
	blank := func(hidden string) string { return strings.Repeat("\n", strings.Count(hidden, "\n")) }
	text = comment.ReplaceAllStringFunc(frontMatter.ReplaceAllStringFunc(text, blank), blank)
	var closing string // the fence that ends the code that we are in
	for raw := range strings.Lines(text) {
		l := textLine{n: len(lines) + 1, text: strings.TrimSpace(raw), code: closing != ""}
		indent, _, _ := strings.Cut(raw, l.text)
		l.indent = len([]rune(indent)) + 3*strings.Count(indent, "\t")
		switch title := heading.FindStringSubmatch(l.text); {
		case l.code:
			if strings.HasPrefix(l.text, closing) && strings.Trim(l.text, "`~") == "" {
				closing = ""
			}
		case fence.MatchString(l.text):
			l.code, closing = true, strings.TrimSuffix(l.text, strings.TrimLeft(l.text, "`~"))
		case title != nil && l.indent < 2:
			l.level, l.text = len(title[1]), title[2]
		case rule.MatchString(l.text):
			if last := len(lines) - 1; underline.MatchString(l.text) && last >= 0 && lines[last].text != "" && lines[last].indent == 0 && lines[last].marker() == "" {
				lines[last].level = 1 + strings.Count(l.text[:1], "-")
			}
			l.text = ""
		}
		lines = append(lines, l)
	}
	return lines
}

// outline is a list as far as it has been read.
type outline struct {
	headings [6]string
	path     []*branch // the latest task, after those that it is nested in
}

type branch struct {
	*entry
	indent, margin int // of its marker, and of its text
	body           []string
	section        string
}

// readText takes each item of a list for a task or, in a text with no list, each line.
func readText(found *entries, text string) error {
	lines := scan(text)
	marked := slices.ContainsFunc(lines, func(l textLine) bool { return l.marker() != "" })
	var o outline
	var branches []*branch
	var prose []int
	for i, l := range lines {
		switch {
		case l.level > 0:
			o.path, o.headings[l.level-1] = nil, l.text
			clear(o.headings[l.level:])
		case l.marker() != "" || !marked && !l.code && l.text != "":
			if b := o.open(l); b.Title != "" {
				if err := found.add(b.entry); err != nil {
					return err
				}
				o.path, branches = append(o.path, b), append(branches, b)
			}
		default:
			if l.text != "" && (!l.code || i == 0 || !lines[i-1].code) {
				o.leave(l.indent)
			}
			if len(o.path) > 0 {
				b := o.path[len(o.path)-1]
				b.body = append(b.body, strings.Repeat(" ", max(l.indent-b.margin, 0))+l.text)
			} else if l.text != "" {
				prose = append(prose, l.n)
			}
		}
	}
	for _, b := range branches {
		b.Body = paragraphs(strings.Join(b.body, "\n"), labelled("Listed under", b.section))
	}
	if prose != nil {
		found.notes = append(found.notes, fmt.Sprintf("Lines that are no part of a list were passed over: %d, from line %d.", len(prose), prose[0]))
	}
	return nil
}

// leave closes the tasks that a line with this indent is outside of.
func (o *outline) leave(indent int) {
	o.path = slices.DeleteFunc(o.path, func(b *branch) bool { return b.indent >= indent })
}

func (o *outline) open(l textLine) *branch {
	o.leave(l.indent)
	marker := listItem.FindStringSubmatch(l.text)
	title := l.text[len(marker[0]):]
	bullet, _, boxed := strings.Cut(marker[0], "[")
	b := &branch{
		indent: l.indent, margin: l.indent + len([]rune(bullet)), section: join(" › ", o.headings[:]...),
		entry: &entry{
			ImportTask: api.ImportTask{Line: l.n, Title: title}, names: []string{strconv.Itoa(l.n)},
			finished: strings.TrimSpace(marker[1]) != "" || struck.MatchString(title),
		},
	}
	if len(o.path) > 0 {
		parent := o.path[len(o.path)-1]
		b.parent, b.finished = parent.names[0], b.finished || parent.finished && !boxed
		b.Under = fmt.Sprintf("%.8x", sha256.Sum256([]byte(parent.Under+strings.Trim(parent.Title, "~"))))
	}
	return b
}
