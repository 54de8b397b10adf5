package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/db/archive"
)

// standardStream, as a file's name, means standard input or output.
const standardStream = "-"

func saveArchive(path string, kind archive.Kind, write func(io.Writer) error) error {
	if path != standardStream {
		return archive.Save(path, kind, write)
	}
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("an archive is not for a terminal: name a file, or redirect the output")
	}
	return write(os.Stdout)
}

// withArchive opens an archive for read, or says what to do with one of another kind.
func withArchive(path string, kind archive.Kind, read func(*archive.Reader) error) (err error) {
	file := os.Stdin
	if path != standardStream {
		if file, err = os.Open(path); err != nil {
			return err
		}
		defer file.Close()
	}
	r, err := archive.NewReader(file)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if r.Header.Kind != kind {
		return r.Header.Misplaced(path)
	}
	return read(r)
}

// say writes a line on standard error, since standard output may be an archive.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, remote.Printable(fmt.Sprintf(format, args...)))
}

func sayUnknown(tables []string) {
	if tables != nil {
		say("These tables are not Intray's, and were left out: %s.", strings.Join(tables, ", "))
	}
}
