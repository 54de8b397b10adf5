package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const (
	summaryLength = 112     // user-perceived characters, the ellipsis included
	summaryBytes  = 3 << 10 // since one such character can be any number of bytes
)

// Summary gives the line that a row shows under its title: as many whole
// sentences from the start of text as fit in 112 characters. A first sentence
// that is too long is cut between words.
func Summary(title, text string) string {
	paragraphs, _ := afterTitle(title, read(withoutSection(text)))
	var summary string
	for i, paragraph := range paragraphs {
		before := summary
		if i > 0 {
			before += separator(paragraphs[i-1], paragraph)
		}
		for end := range paragraph.sentenceEnds() {
			longer := before + paragraph.text[:end]
			switch {
			case fits(longer):
				summary = longer
			case summary == "":
				return shorten(longer)
			default:
				return summary
			}
		}
	}
	return summary
}

// separator keeps list entries apart that have no punctuation of their own.
func separator(before, after plain) string {
	last, _ := utf8.DecodeLastRuneInString(before.masked)
	if before.entry && after.entry && !unicode.Is(unicode.Terminal_Punctuation, last) {
		return "; "
	}
	return " "
}

func fits(text string) bool {
	return len(text) <= summaryLength ||
		len(text) <= summaryBytes && uniseg.GraphemeClusterCount(text) <= summaryLength
}

// shorten cuts text to fit with an ellipsis. It cuts at a space, unless that
// would lose most of the line, as it does in scripts that use few.
func shorten(text string) string {
	const reach = summaryBytes - len(ellipsis)
	end, space := 0, 0
	characters := uniseg.NewGraphemes(cutBytes(text, summaryBytes+utf8.UTFMax))
	for count := 0; characters.Next(); count++ {
		if characters.Str() == " " && count >= summaryLength/4 {
			space = end
		}
		_, next := characters.Positions()
		if count == summaryLength-1 || next > reach {
			break
		}
		end = next
	}
	if space > 0 {
		end = space
	}
	return strings.TrimRight(text[:end], " ,;:、，") + ellipsis
}
