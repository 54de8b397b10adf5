package datadir

import (
	"fmt"
	"io"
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
	if err := writeJSON(filepath.Join(dir, serverFile), server); err != nil {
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
	return readJSON[Server](filepath.Join(dir, serverFile), "intray serve writes at each start")
}

// Running reports whether the server announced in dir is still there. Once it
// has gone its port may be anybody's, and must not be sent its token.
func Running(dir string) bool {
	lock := flock.New(filepath.Join(dir, serverLock), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
