package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxWord is the bytes of a word that count. Longer ones match by their start.
const maxWord = 24

// unspaced holds the scripts that put no spaces between words.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

func isUnspaced(r rune) bool { return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unspaced...)) }

// words yields the words of a text, with case and accents folded. It is done
// here, not by PostgreSQL's parser, so that it is the same under every locale.
// An unspaced script gives each pair of neighbours, and its last character.
func words(text string) iter.Seq[string] {
	folded := norm.NFC.String(strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36F { // the accents of Latin, Greek and Cyrillic
			return -1
		}
		return r
	}, norm.NFKD.String(cases.Fold().String(text))))
	return func(yield func(string) bool) {
		for run := range strings.FieldsFuncSeq(folded, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
			for run != "" {
				var word string
				if word, run = firstWord(run); !yield(strings.ToValidUTF8(word[:min(len(word), maxWord)], "")) {
					return
				}
			}
		}
	}
}

func firstWord(run string) (word, rest string) {
	first, size := utf8.DecodeRuneInString(run)
	if !isUnspaced(first) {
		if end := strings.IndexFunc(run, isUnspaced); end >= 0 {
			return run[:end], run[end:]
		}
		return run, ""
	}
	if second, more := utf8.DecodeRuneInString(run[size:]); isUnspaced(second) {
		return run[:size+more], run[size:]
	}
	return run[:size], run[size:]
}

// Likeness gives the share of two texts' words that are in both, from 0 to 1.
func Likeness(a, b string) float64 {
	in := map[string]int{}
	for i, text := range []string{a, b} {
		for word := range words(text) {
			in[word] |= 1 << i
		}
	}
	both := 0
	for _, texts := range in {
		if texts == 0b11 {
			both++
		}
	}
	return float64(both) / float64(max(len(in), 1))
}

// Terms gives the first so many distinct words of some texts, as a search reads
// them. A word holds only letters, digits and marks.
func Terms(most int, texts ...string) (terms []string) {
	seen := map[string]bool{}
	for _, text := range texts {
		for word := range words(text) {
			if len(terms) == most {
				return terms
			}
			if !seen[word] {
				seen[word], terms = true, append(terms, word)
			}
		}
	}
	return terms
}
