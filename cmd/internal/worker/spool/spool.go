// Package spool keeps what a session has to tell the server on disk until the
// server has it, so that neither an outage nor a restart loses a result.
//
// The server stores a repeated finish or log line once. So nothing records what
// has been sent: after a restart, all of an entry is sent again.
package spool

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/intray/intray/cmd/internal/worker/secret"
	"github.com/intray/intray/server/api"
)

// The files of an entry.
const (
	sessionFile = "session" // the session's id, and on a second line its workspace
	logFile     = "log"     // a line for each line
	finishFile  = "finish.json"
)

// Entry is one session's log, checkpoint and finish. Log may be called from any goroutine.
// One goroutine at a time may send.
type Entry struct {
	Session   string
	Workspace string
	Mask      *secret.Mask // for the log; set it before the first line

	dir    string
	finish *api.Finish

	mu  sync.Mutex
	log logWriter

	sentBytes int64
	sentLines int
}

// Create starts an entry in dir.
func Create(dir, workspace, session string) (*Entry, error) {
	dir, err := os.MkdirTemp(dir, "")
	if err != nil {
		return nil, fmt.Errorf("start the session's spool: %w", err)
	}
	entry := &Entry{Session: session, Workspace: workspace, dir: dir}
	if err = writeDurably(entry.path(sessionFile), []byte(session+"\n"+workspace)); err == nil {
		entry.log.file, err = os.OpenFile(entry.path(logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("start the session's spool: %w", errors.Join(err, entry.Remove()))
	}
	return entry, nil
}

// Leftovers gives the entries that an earlier run left in dir.
func Leftovers(dir string) ([]*Entry, error) {
	found, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("list the spool: %w", err)
	}
	var entries []*Entry
	for _, file := range found {
		if !file.IsDir() {
			continue
		}
		entry := &Entry{dir: filepath.Join(dir, file.Name())}
		if err := entry.load(); err != nil {
			return nil, fmt.Errorf("read the spool entry %s, which can be removed to drop it: %w", entry.dir, err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// load takes an entry that lacks files, half made or half removed, for one with
// less to send.
func (e *Entry) load() error {
	session, err := os.ReadFile(e.path(sessionFile))
	if err != nil {
		return ignoreMissing(err)
	}
	e.Session, e.Workspace, _ = strings.Cut(string(session), "\n")
	finish, err := os.ReadFile(e.path(finishFile))
	if err != nil {
		return ignoreMissing(err)
	}
	return json.Unmarshal(finish, &e.finish)
}

// Record stores the finish, which may be nil, in place of any earlier one. Even
// if that fails, the finish can still be sent.
func (e *Entry) Record(finish *api.Finish) error {
	if e.finish = finish; finish == nil {
		return nil
	}
	data, err := json.Marshal(finish)
	if err != nil {
		return err
	}
	return writeDurably(e.path(finishFile), data)
}

// Close ends the log and records the finish.
func (e *Entry) Close(finish *api.Finish) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return errors.Join(e.log.close(), e.Record(finish))
}

// Remove deletes the entry.
func (e *Entry) Remove() error { return os.RemoveAll(e.dir) }

func (e *Entry) path(name string) string { return filepath.Join(e.dir, name) }

// writeDurably leaves either the whole file or none, even if the power fails.
func writeDurably(path string, data []byte) error {
	draft := path + ".draft"
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return err
	}
	if err := syncPath(draft); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return syncPath(filepath.Dir(path))
}

func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func ignoreMissing(err error) error {
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}
