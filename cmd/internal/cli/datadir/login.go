package datadir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

const loginFile = "login.json"

// Login is a workspace that intray login signed this machine's user in to.
type Login struct {
	URL       string `json:"url"`
	Workspace string `json:"workspace"`
	Token     string `json:"token"`
	TokenID   string `json:"token_id"`
}

// Logins is all that are kept. The embedded one is the default, and is zero if the local server is.
type Logins struct {
	Login
	Others []Login `json:"others,omitempty"`
}

// All lists the logins, the default first.
func (l Logins) All() []Login {
	return slices.DeleteFunc(append([]Login{l.Login}, l.Others...), func(login Login) bool { return login.Token == "" })
}

// Find gives the first login at a server and in a workspace, or the zero Login. An empty argument matches any.
func (l Logins) Find(url, workspace string) Login {
	for _, login := range l.All() {
		if (url == "" || url == login.URL) && (workspace == "" || workspace == login.Workspace) {
			return login
		}
	}
	return Login{}
}

// With makes a login the default, in place of any other to its workspace.
func (l Logins) With(login Login) Logins {
	return Logins{login, slices.DeleteFunc(l.All(), func(old Login) bool { return old.URL == login.URL && old.Workspace == login.Workspace })}
}

// SaveLogins replaces the logins that are kept in dir.
func SaveLogins(dir string, logins Logins) error {
	if err := errors.Join(os.MkdirAll(dir, 0o700), writeJSON(filepath.Join(dir, loginFile), logins)); err != nil {
		return fmt.Errorf("keep the login: %w", err)
	}
	return nil
}

// SavedLogin gives the logins that are kept in dir, if any.
func SavedLogin(dir string) (Logins, error) {
	return readJSON[Logins](filepath.Join(dir, loginFile), "intray login writes")
}

// ForgetLogins deletes the logins that are kept in dir.
func ForgetLogins(dir string) error { return os.Remove(filepath.Join(dir, loginFile)) }
