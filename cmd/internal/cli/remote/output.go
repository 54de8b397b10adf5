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
	if o.JSON {
		return printJSON(json.MarshalIndent(reply, "", "  "))
	}
	return show(os.Stdout, describe)
}

// Say writes reply as JSON, or else a line.
func (o Output) Say(reply any, line string) error {
	return o.print(reply, func(w io.Writer) { fmt.Fprintln(w, line) })
}

// printLine is print for a command that keeps printing, whose JSON is a value a line.
func (o Output) printLine(reply any, describe func(w io.Writer)) error {
	if o.JSON {
		return printJSON(json.Marshal(reply))
	}
	return show(os.Stdout, describe)
}

// report prints a call's reply, unless the call failed.
func (o Output) report(reply any, err error, describe func(w io.Writer)) error {
	if err != nil {
		return err
	}
	return o.print(reply, describe)
}

// quiet is report for a reply that only a script has a use for.
func (o Output) quiet(reply any, err error) error {
	return o.report(reply, err, func(io.Writer) {})
}

// done is report for a call with no reply, whose JSON is an empty object.
func (o Output) done(err error) error { return o.quiet(struct{}{}, err) }

func printJSON(encoded []byte, err error) error {
	if err != nil {
		return err
	}
	var text strings.Builder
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

// remark writes a line on standard error.
func remark(format string, args ...any) {
	fmt.Fprintln(os.Stderr, Printable(fmt.Sprintf(format, args...)))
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

// writeQuoted sets a long text apart from our own lines.
func writeQuoted(w io.Writer, text string) {
	for line := range strings.Lines(strings.TrimRight(api.UnixLines(text), "\n")) {
		paint(w, faint, "  │")
		fmt.Fprintln(w, strings.TrimRight(" "+line, " \n"))
	}
}

// writeText writes a long text that is the whole of the output.
func writeText(w io.Writer, text string) {
	if text = strings.TrimRight(api.UnixLines(text), "\n"); text != "" {
		fmt.Fprintln(w, text)
	}
}
