// Package datadir knows where Intray keeps its files, and how a local server
// lets the commands on the same machine find it.
package datadir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Resolve gives the chosen directory, or else the user's default.
func Resolve(chosen string) (string, error) {
	if chosen != "" {
		return filepath.Abs(chosen)
	}
	if dataHome := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dataHome) {
		return filepath.Join(dataHome, "intray"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find a data directory: %w; choose one with --data", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "intray"), nil
	}
	return filepath.Join(home, ".local", "share", "intray"), nil
}

// WriteSecret replaces a file in one step with one that only its owner can read.
func WriteSecret(path string, content []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

func writeJSON(path string, value any) error {
	content, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return WriteSecret(path, append(content, '\n'))
}

// readJSON gives the zero value if there is no such file. Its error says where the file comes from.
func readJSON[T any](path, origin string) (T, error) {
	var value, none T
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return none, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &value)
	}
	if err != nil {
		return none, fmt.Errorf("read %s, which %s: %w", path, origin, err)
	}
	return value, nil
}
