package cli

import (
	"path/filepath"

	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/server"
)

// secretKeyFlags says which key the stored secrets are sealed under.
type secretKeyFlags struct {
	SecretKey     string `help:"The key that stored secrets are encrypted under, the same on every replica. Defaults to a file in the data directory, made when first needed." placeholder:"KEY"`
	SecretKeyFile string `help:"A file that holds that key." placeholder:"FILE" type:"path"`
}

func (f secretKeyFlags) validate() error {
	_, err := f.vault("")
	return err
}

// configure runs once the database is open.
func (f secretKeyFlags) configure(config *server.Config, database databaseFlags) (err error) {
	// Replicas of one database may each have a --data of their own, but must share a key.
	if database.DatabaseURL != "" || database.DatabaseURLFile != "" {
		database.Data = ""
	}
	var file string // with no home, the server runs and says so when it needs a key
	if dir, err := datadir.Resolve(database.Data); err == nil {
		file = filepath.Join(dir, vault.FileName)
	}
	config.Vault, err = f.vault(file)
	return err
}

func (f secretKeyFlags) vault(defaultFile string) (*vault.Vault, error) {
	switch key, err := readSecret("--secret-key", f.SecretKey, f.SecretKeyFile); {
	case err != nil:
		return nil, err
	case key != "":
		return vault.WithKey(key)
	}
	return vault.InFile(defaultFile), nil
}
