package datadir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const (
	serverFile = "server.json"
	serverLock = "server.lock"
)

// Server is what a server with a private database says of itself.
type Server struct {
	URL       string `json:"url"` // where it listens
	PublicURL string `json:"public_url"`
	Workspace string `json:"workspace"`
	Token     string `json:"token"` // a personal token of the first owner's
}

// Announce records server in dir, and marks it as running until the result is
// closed or the process ends.
func Announce(dir string, server Server) (io.Closer, error) {
	content, err := json.MarshalIndent(server, "", "  ")
	if err == nil {
		err = WriteSecret(filepath.Join(dir, serverFile), append(content, '\n'))
	}
	if err != nil {
		return nil, fmt.Errorf("record the server's address: %w", err)
	}
	lock := flock.New(filepath.Join(dir, serverLock))
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("mark the server as running: %w", err)
	}
	return lock, nil
}

// LastServer gives what was last announced in dir, or the zero Server.
func LastServer(dir string) (Server, error) {
	var server Server
	path := filepath.Join(dir, serverFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return server, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &server)
	}
	if err != nil {
		return Server{}, fmt.Errorf("read %s, which intray serve writes at each start: %w", path, err)
	}
	return server, nil
}

// Running reports whether the server announced in dir is still there. Once it
// has gone its port may be anybody's, and must not be sent its token.
func Running(dir string) bool {
	lock := flock.New(filepath.Join(dir, serverLock), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
