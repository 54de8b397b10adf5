package agent

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// NotResumed is the line for the log when a conversation is gone.
const NotResumed = "The earlier conversation can't be resumed, so a new one starts from the brief."

// Conversation is what a runtime remembers of a task between its sessions.
type Conversation struct {
	ID   string  `json:"id"`             // empty if there is none yet
	Home string  `json:"home,omitempty"` // the login directory that has its transcript
	Cost float64 `json:"cost,omitempty"` // of all its sessions, as last reported

	file  string
	spent float64 // in this session
}

// Conversation loads the task's conversation with a runtime.
func (j Job) Conversation(runtime string) *Conversation {
	c := &Conversation{file: filepath.Join(j.StateDir, runtime+"-conversation.json")}
	ReadJSON(c.file, c)
	return c
}

// Begin replaces the conversation with a new one.
func (c *Conversation) Begin(id string) error {
	c.ID, c.Cost = id, 0
	return c.save()
}

// Charge takes the cost of the whole conversation, as agents report it, and gives
// this session's part.
func (c *Conversation) Charge(total float64) *float64 {
	if total < c.Cost { // the agent has lost its count
		c.Cost = 0
	}
	c.spent, c.Cost = c.spent+total-c.Cost, total
	_ = c.save() // at worst the next session counts this one's again
	return new(c.spent)
}

func (c *Conversation) save() error {
	if err := WriteJSON(c.file, c); err != nil {
		return fmt.Errorf("the worker couldn't record the conversation: %w", err)
	}
	return nil
}

// Conversation loads the task's conversation and, if another account had it last,
// copies the transcript over. transcript gives its pattern within a login directory.
func (c CLI) Conversation(job Job, transcript func(id string) string) (*Conversation, error) {
	talk := job.Conversation(c.Name)
	from, to := talk.Home, c.home(job)
	if talk.ID != "" && from != to {
		names, _ := fs.Glob(os.DirFS(from), transcript(talk.ID)) // with none, resuming fails
		for _, name := range names {
			if err := copyFile(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
				return nil, fmt.Errorf("the worker couldn't hand the conversation to another account: %w", err)
			}
		}
	}
	talk.Home = to
	return talk, talk.save()
}

// copyFile is safe even if both names lead to one file.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(to), ".copy")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = io.Copy(draft, source)
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), to)
}
