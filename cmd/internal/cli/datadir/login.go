package datadir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const loginFile = "login.json"

// Login is the server that intray login signed this machine's user in to.
type Login struct {
	URL       string `json:"url"`
	Workspace string `json:"workspace"`
	Token     string `json:"token"`
	TokenID   string `json:"token_id"`
}

// SaveLogin keeps a login in dir, in place of any other.
func SaveLogin(dir string, login Login) error {
	if err := errors.Join(os.MkdirAll(dir, 0o700), writeJSON(filepath.Join(dir, loginFile), login)); err != nil {
		return fmt.Errorf("keep the login: %w", err)
	}
	return nil
}

// SavedLogin gives the login that is kept in dir, or the zero Login.
func SavedLogin(dir string) (Login, error) {
	return readJSON[Login](filepath.Join(dir, loginFile), "intray login writes")
}

// ForgetLogin deletes the login that is kept in dir.
func ForgetLogin(dir string) error { return os.Remove(filepath.Join(dir, loginFile)) }
