package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold gives a form of title that ignores case, spacing and punctuation, so that
// a repeated ask can be spotted. Marks that change the meaning stay: "1.2" is
// not "12", "-1" is not "1" and "C#" is not "C".
func Fold(title string) string {
	runes := []rune(" " + cases.Fold().String(norm.NFKC.String(title)) + " ")
	var folded strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		if !ignorable(runes[i]) || meaningful(runes[i-1], runes[i], runes[i+1]) {
			folded.WriteRune(runes[i])
		}
	}
	if folded.Len() == 0 {
		return strings.Join(strings.Fields(title), "")
	}
	return folded.String()
}

func ignorable(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsPunct(r) && r != '%' || r == '`' || unicode.In(r, unicode.Cc, unicode.Cf)
}

func meaningful(before, mark, after rune) bool {
	if unicode.IsDigit(after) {
		return unicode.IsDigit(before) || mark == '-' && before == ' '
	}
	return mark == '#' && unicode.IsLetter(before)
}

// afterTitle drops a repeat of the title from the start of a text, and reports
// whether there was one.
func afterTitle(title string, paragraphs []plain) ([]plain, bool) {
	if len(paragraphs) == 0 {
		return nil, false
	}
	first := paragraphs[0]
	rest, repeated := cutWords(first.text, title)
	switch {
	case !repeated:
		return paragraphs, false
	case rest == "":
		return paragraphs[1:], true
	}
	return append([]plain{first.slice(len(first.text)-len(rest), len(first.text))}, paragraphs[1:]...), true
}

// cutWords gives what follows words at the start of text, however they are
// capitalised or punctuated. They must end where a word of the text does.
func cutWords(text, words string) (string, bool) {
	rest := text
	for _, want := range words {
		if ignorable(want) {
			continue
		}
		rest = strings.TrimLeftFunc(rest, ignorable)
		got, size := utf8.DecodeRuneInString(rest)
		if size == 0 || unicode.ToLower(got) != unicode.ToLower(want) {
			return "", false
		}
		rest = rest[size:]
	}
	if len(rest) == len(text) {
		return "", false
	}
	next := strings.TrimLeftFunc(rest, unicode.IsPunct)
	if next != "" && next[0] != ' ' && !strings.ContainsAny(rest[:len(rest)-len(next)], unspacedStops+"：，、；—") {
		return "", false
	}
	for _, dash := range []string{" - ", " – ", " — ", " : ", " "} {
		next = strings.TrimPrefix(next, dash)
	}
	return next, true
}
