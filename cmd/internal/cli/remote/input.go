package remote

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/intray/intray/server/api"
)

// fromStdin is the value of a flag whose text is on standard input.
const fromStdin = "-"

// readText reads UTF-8, or UTF-16 with a byte order mark, with any line ends.
// It refuses other encodings, which it could only guess at.
func readText(r io.Reader) (string, error) {
	const mostBeforeLineEnds = 2 * api.MaxText
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), mostBeforeLineEnds+1))
	if err != nil {
		return "", err
	}
	text := api.UnixLines(string(content))
	if len(text) > api.MaxText {
		return "", fmt.Errorf("the text is longer than the limit of %d MiB", api.MaxText>>20)
	}
	if strings.ContainsRune(text, 0) {
		return "", errors.New("the text holds a NUL byte, so it is binary or not UTF-8")
	}
	if !utf8.ValidString(text) {
		return "", errors.New("the text is not UTF-8: save it as UTF-8, or convert it with iconv")
	}
	return text, nil
}

// flagText gives a flag's value, or standard input if the value says so.
func flagText(value string) (string, error) {
	if value != fromStdin {
		return value, nil
	}
	text, err := readText(os.Stdin)
	if err != nil {
		return "", fmt.Errorf("read standard input: %w", err)
	}
	return strings.TrimRight(text, " \t\n"), nil
}

// flagOrPiped gives a flag's text or, if the flag is left out, what is piped in.
func flagOrPiped(value *string) (string, error) {
	switch {
	case value != nil:
		return flagText(*value)
	case stdinIsRedirected():
		return flagText(fromStdin)
	}
	return "", nil
}

// stdinIsRedirected reports whether standard input is a pipe or a file.
func stdinIsRedirected() bool {
	info, err := os.Stdin.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode()&os.ModeNamedPipe != 0)
}

// readFlags puts standard input in place of the flag's value that asks for it.
func readFlags(values ...*string) error {
	values = slices.DeleteFunc(values, func(value *string) bool { return value == nil || *value != fromStdin })
	if len(values) > 1 {
		return errors.New("only one flag can read standard input")
	}
	var err error
	if len(values) == 1 {
		*values[0], err = flagText(fromStdin)
	}
	return err
}

// words joins a command's last arguments. With none, it gives what is piped in.
func words(args []string) (string, error) {
	if len(args) == 0 {
		return flagOrPiped(nil)
	}
	return flagText(strings.Join(args, " "))
}

// replacement is a repeatable flag's part of a patch: nil if it was left out, and no values for "".
func replacement(values []string) *[]string {
	if values == nil {
		return nil
	}
	return new(slices.DeleteFunc(values, func(value string) bool { return value == "" }))
}

// set replaces a field with a flag's value, if the flag was given.
func set[T any](field, flag *T) {
	if flag != nil {
		*field = *flag
	}
}

func seconds(length time.Duration) int { return int(math.Ceil(length.Seconds())) }
