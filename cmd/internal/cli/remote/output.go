package remote

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/intray/intray/server/api"
)

// Output is the flag that selects the form of a command's output.
type Output struct {
	JSON bool `help:"Print the server's reply as JSON."`
}

// print writes reply as JSON, or else what describe writes. All output passes
// through here, so no item's text can drive the terminal.
func (o Output) print(reply any, describe func(w io.Writer)) error {
	var text strings.Builder
	if !o.JSON {
		describe(&text)
		_, err := os.Stdout.WriteString(Printable(text.String()))
		return err
	}
	encoded, err := json.MarshalIndent(reply, "", "  ")
	if err != nil {
		return err
	}
	for _, r := range string(encoded) {
		if drivesTerminal(r) {
			fmt.Fprintf(&text, `\u%04x`, r) // the encoder escapes only some of them
		} else {
			text.WriteRune(r)
		}
	}
	_, err = fmt.Println(text.String())
	return err
}

// Printable replaces the characters that a terminal would obey rather than show.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if drivesTerminal(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func drivesTerminal(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// oneLine keeps text from posing as another row or option.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// writeQuoted sets a long text apart from our own lines.
func writeQuoted(w io.Writer, text string) {
	for line := range strings.Lines(strings.TrimRight(lineEnds.Replace(text), "\n")) {
		fmt.Fprintln(w, strings.TrimRight("  │ "+line, " \n"))
	}
}

func writeOptions(w io.Writer, offer *api.Offer) {
	if offer == nil {
		return
	}
	for i, option := range offer.Options {
		var marks string
		if option.Action != "" && option.Action != api.ActionReply {
			marks += " [" + string(option.Action) + "]"
		}
		if option.Recommended {
			marks += " (recommended)"
		}
		fmt.Fprintf(w, "  %d. %s%s\n", i+1, oneLine(option.Text), marks)
	}
}

// facts sums up a row, leaving out what is empty or the default.
func facts(row api.Row) string {
	parts := []string{string(row.Kind), string(row.Lane)}
	if row.Status == api.StatusBlocked {
		parts = append(parts, string(row.Status))
	}
	if row.Priority != api.PriorityMedium {
		parts = append(parts, string(row.Priority))
	}
	for _, part := range []string{row.Project, string(row.Session), row.Reason} {
		if part != "" {
			parts = append(parts, oneLine(part))
		}
	}
	return strings.Join(parts, " · ")
}
