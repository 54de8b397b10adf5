package spool

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/intray/intray/server/api"
)

// batchBytes keeps a call within what proxies take by default.
const batchBytes = 256 << 10

// SendLog sends the lines that the server doesn't have yet.
func (e *Entry) SendLog(ctx context.Context, server *api.Client) error {
	for {
		lines, size, err := e.unsent()
		if err != nil || len(lines) == 0 || e.Session == "" {
			return err
		}
		if err := server.WriteLog(ctx, e.Session, api.Log{Offset: e.sentLines, Lines: lines}); err != nil {
			return err
		}
		e.sentBytes, e.sentLines = e.sentBytes+size, e.sentLines+len(lines)
	}
}

// unsent reads the next batch, and says how many bytes of the file it covers.
func (e *Entry) unsent() (lines []string, size int64, err error) {
	file, err := os.Open(e.path(logFile))
	if err != nil {
		return nil, 0, ignoreMissing(err)
	}
	defer file.Close()
	reader := bufio.NewReader(io.NewSectionReader(file, e.sentBytes, batchBytes))
	for len(lines) < api.MaxLogLines {
		line, err := reader.ReadString('\n')
		if errors.Is(err, io.EOF) {
			break // a part of a line waits for its end
		}
		if err != nil {
			return nil, 0, fmt.Errorf("read the spooled log: %w", err)
		}
		lines, size = append(lines, strings.TrimSuffix(line, "\n")), size+int64(len(line))
	}
	return lines, size, nil
}

// SendFinish sends the finish, if there is one.
func (e *Entry) SendFinish(ctx context.Context, server *api.Client) error {
	if e.finish == nil {
		return nil
	}
	_, err := server.Finish(ctx, e.Session, *e.finish)
	return err
}
