package prose

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	questionMarks = "?？؟"
	unspacedStops = "。！？｡" // no space needs to follow these
	stops         = ".!?؟।۔" + unspacedStops
	closers       = `"')]”’»」』）`
)

var (
	// A full stop after one of these never ends a sentence.
	abbreviations = strings.Fields("e.g i.e eg ie vs cf approx incl excl esp resp viz mr mrs ms dr prof z.b")
	// After one of these it does, if a capital follows.
	finalAbbreviations = strings.Fields("etc no fig inc ltd al a.m p.m u.s u.k min max sec ver rev ca")
)

// sentenceEnds yields the offset past each sentence of a paragraph. Unicode's
// own rules won't do: they end one at "e.g. Redis", and none before a sentence
// that opens with a name in lower case.
func (p plain) sentenceEnds() iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; {
			stop := strings.IndexAny(p.masked[at:], stops)
			if stop < 0 {
				break
			}
			stop += at
			rest := strings.TrimLeft(p.masked[stop:], stops+closers)
			if rest == "" {
				break
			}
			at = len(p.masked) - len(rest)
			if endsSentence(p.masked[:stop], p.masked[stop:at], rest) && !yield(at) {
				return
			}
		}
		yield(len(p.masked))
	}
}

func endsSentence(before, stop, after string) bool {
	switch {
	case strings.ContainsAny(stop, unspacedStops):
		return true
	case after[0] != ' ':
		return false
	case stop != "." && !strings.HasPrefix(stop, ".."):
		return true
	}
	next, _ := utf8.DecodeRuneInString(after[1:])
	word := strings.TrimLeft(before[strings.LastIndexByte(before, ' ')+1:], `("'“‘[`)
	if word == "ms" { // the unit, not the form of address
		return true
	}
	if word = strings.ToLower(word); stop != "." || slices.Contains(finalAbbreviations, word) {
		return unicode.IsUpper(next)
	}
	return !slices.Contains(abbreviations, word)
}

// asks reports whether one of the paragraph's sentences is a question.
func (p plain) asks() bool {
	for end := range p.sentenceEnds() {
		sentence := p.masked[:end]
		if strings.ContainsAny(sentence[len(strings.TrimRight(sentence, stops+closers)):], questionMarks) {
			return true
		}
	}
	return false
}
