package archive

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"
)

const maxLine = 256 << 20 // far beyond any row that Intray writes

// The refusals of a file.
var (
	ErrNotArchive = errors.New("this is not a file that intray export or intray admin backup wrote")
	ErrDamaged    = errors.New("the archive is cut short or has been altered: copy it again, or make a new one")
)

// Reader reads an archive once, from start to end.
type Reader struct {
	Header Header
	// Rewrite, if set, is applied to each row's text.
	Rewrite *strings.Replacer

	lines  *bufio.Scanner
	digest hash.Hash
}

// NewReader reads the header. It also takes an archive that has been unpacked, as some browsers do to a download.
func NewReader(file io.Reader) (*Reader, error) {
	buffered := bufio.NewReaderSize(file, bufferSize)
	text := buffered
	if start, _ := buffered.Peek(2); string(start) == "\x1f\x8b" {
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, ErrDamaged
		}
		text = bufio.NewReaderSize(unpacked, bufferSize)
	}
	const opening = `{"intray":`
	if start, err := text.Peek(len(opening)); err != nil && !errors.Is(err, io.EOF) {
		return nil, damaged(err)
	} else if string(start) != opening {
		return nil, ErrNotArchive
	}
	r := &Reader{lines: bufio.NewScanner(text), digest: sha256.New()}
	r.lines.Buffer(nil, maxLine)
	err := r.decode(&r.Header)
	if r.Header.Format > format {
		return nil, fmt.Errorf("the archive is in format %d, newer than this intray knows: upgrade intray", r.Header.Format)
	}
	return r, err
}

// Verify reads to the end, and refuses an archive that is not as it was written.
func (r *Reader) Verify() error {
	return r.each(func(section, io.Reader) error { return nil })
}

// each calls load for each table. Nothing that it loads is to be trusted until each has returned.
func (r *Reader) each(load func(section, io.Reader) error) error {
	var failure error // it yields to damage, which is then its likely cause
	for {
		var s section
		sum := hex.EncodeToString(r.digest.Sum(nil))
		if err := r.decode(&s); err != nil {
			return err
		}
		if s.Table == "" {
			if s.SHA256 != sum || r.lines.Scan() || r.lines.Err() != nil {
				return damaged(r.lines.Err())
			}
			return failure
		}
		rows := &rows{archive: r}
		if failure == nil {
			failure = load(s, rows)
		}
		if _, err := io.Copy(io.Discard, rows); err != nil {
			return err
		}
	}
}

func (r *Reader) line() ([]byte, error) {
	if !r.lines.Scan() {
		return nil, damaged(r.lines.Err())
	}
	r.digest.Write(r.lines.Bytes())
	r.digest.Write([]byte{'\n'})
	return r.lines.Bytes(), nil
}

func (r *Reader) decode(into any) error {
	line, err := r.line()
	if err == nil && json.Unmarshal(line, into) != nil {
		return damaged(r.lines.Err())
	}
	return err
}

func damaged(cause error) error {
	if cause == nil {
		return ErrDamaged
	}
	return fmt.Errorf("%w (%w)", ErrDamaged, cause)
}

// rows reads one table's rows.
type rows struct {
	archive *Reader
	unread  string
	end     error
}

func (r *rows) Read(p []byte) (n int, _ error) {
	for n < len(p) && r.end == nil {
		if r.unread == "" {
			r.unread, r.end = r.next()
		}
		copied := copy(p[n:], r.unread)
		n, r.unread = n+copied, r.unread[copied:]
	}
	return n, r.end
}

func (r *rows) next() (string, error) {
	line, err := r.archive.line()
	if err != nil || string(line) == endOfRows {
		return "", cmp.Or(err, io.EOF)
	}
	if r.archive.Rewrite != nil {
		return r.archive.Rewrite.Replace(string(line)) + "\n", nil
	}
	return string(line) + "\n", nil
}
