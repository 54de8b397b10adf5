package connect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/server/api"
)

// A connection is a folder of the data directory, with files that only their owner can read.
const (
	connectionsDir = "connections"
	recordFile     = "connection.json"
	headersFile    = "headers.json"
	hookFile       = "observe.sh"
)

// Connection is one CLI's link to a workspace, with what it takes to undo it.
type Connection struct {
	Place
	datadir.Login // with the agent token

	Skill   string             `json:"skill"`   // the digest of the one that we wrote
	Origins map[string]*origin `json:"origins"` // of the files that we edit, by path
	Made    []string           `json:"made"`    // the directories that we made, innermost first

	dir string
}

// At gives the connection of a place. It has no token if there is none yet.
func At(data string, place Place) (*Connection, error) {
	dir := filepath.Join(data, connectionsDir, place.Runtime+"-"+digest(place.Servers))
	c, err := load(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return &Connection{Place: place, Origins: map[string]*origin{}, dir: dir}, nil
	}
	return c, err
}

// All gives every connection that a data directory has.
func All(data string) (all []*Connection, err error) {
	dir := filepath.Join(data, connectionsDir)
	records, _ := fs.Glob(os.DirFS(dir), "*/"+recordFile) // the pattern is sound
	for _, record := range records {
		c, err := load(filepath.Join(dir, filepath.Dir(record)))
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

func load(dir string) (*Connection, error) {
	c, path := &Connection{Origins: map[string]*origin{}, dir: dir}, filepath.Join(dir, recordFile)
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, c)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s, which intray connect writes: %w", path, err)
	}
	return c, nil
}

// save writes only what differs, and reports whether anything did.
func (c *Connection) save() (changed bool, err error) {
	record, err := json.MarshalIndent(c, "", "  ")
	headers, _ := json.Marshal(map[string]string{"Authorization": "Bearer " + c.Token}) // strings always can be
	for name, content := range map[string][]byte{recordFile: record, headersFile: headers, hookFile: hookScript} {
		path := filepath.Join(c.dir, name)
		if was, _ := os.ReadFile(path); err == nil && !bytes.Equal(was, content) {
			changed, err = true, datadir.WriteSecret(path, content)
		}
	}
	if err != nil {
		return false, fmt.Errorf("keep the connection: %w", err)
	}
	return changed, nil
}

// forget deletes the connection's files, and the directories made for it that hold nothing else.
func (c *Connection) forget() error {
	err := os.RemoveAll(c.dir)
	for _, dir := range append([]string{filepath.Dir(c.dir)}, c.Made...) {
		_ = os.Remove(dir) // one that is in use stays
	}
	return err
}

func (c *Connection) client() *api.Client {
	return &api.Client{URL: c.URL, Workspace: c.Workspace, Token: c.Token}
}
