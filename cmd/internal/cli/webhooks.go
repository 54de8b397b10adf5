package cli

import (
	"path/filepath"

	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/server"
)

// webhookFlags is part of serve.
type webhookFlags struct {
	SecretKey     string `help:"The key that stored secrets are encrypted under, the same on every replica. Defaults to a file in the data directory, made when first needed." placeholder:"KEY"`
	SecretKeyFile string `help:"A file that holds that key." placeholder:"FILE" type:"path"`
}

func (f webhookFlags) validate() error {
	_, err := f.vault("")
	return err
}

// configure runs once the database is open.
func (f webhookFlags) configure(config *server.Config, database databaseFlags) (err error) {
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

func (f webhookFlags) vault(defaultFile string) (*vault.Vault, error) {
	switch key, err := readSecret("--secret-key", f.SecretKey, f.SecretKeyFile); {
	case err != nil:
		return nil, err
	case key != "":
		return vault.WithKey(key)
	}
	return vault.InFile(defaultFile), nil
}

type webhookCommands struct {
	Hook remote.Hook `cmd:"" help:"Manage the webhooks that other services deliver to."`
}
