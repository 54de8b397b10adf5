package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/cmd/internal/worker"
	"github.com/intray/intray/server/api"
)

const localWorkerTokenFile = "local-worker.token"

// local is what a server with a private database offers on its own machine, in
// the name of its first owner.
type local struct {
	database
	owner auth.Member
	url   string
	log   *slog.Logger
}

// announce lets the commands on this machine find and use the server.
func (l local) announce(ctx context.Context, publicURL string) (io.Closer, error) {
	last, err := datadir.LastServer(l.dir)
	if err != nil {
		l.log.Warn("replacing a file that can't be read", "error", err)
	}
	token, err := l.keepToken(ctx, last.Token, auth.KindPersonal, "local commands")
	if err != nil {
		return nil, err
	}
	return datadir.Announce(l.dir, datadir.Server{URL: l.url, PublicURL: publicURL, Workspace: l.owner.Workspace, Token: token})
}

// runWorker runs the local worker until ctx ends. If the server refuses it, as
// when its token is revoked, the server carries on without it.
func (l local) runWorker(ctx context.Context, config worker.Config) error {
	token, err := l.workerToken(context.WithoutCancel(ctx))
	if err != nil {
		return fmt.Errorf("keep the local worker's token: %w", err)
	}
	config.URL, config.Workspace, config.Token = l.url, l.owner.Workspace, token
	config.AllowLocalRepos = true

	err = worker.Run(ctx, config)
	if api.Final(err) {
		l.log.Error("the local worker has stopped until the next start", "error", err)
		return nil
	}
	return err
}

func (l local) workerToken(ctx context.Context) (string, error) {
	path := filepath.Join(l.dir, localWorkerTokenFile)
	last, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	token, err := l.keepToken(ctx, strings.TrimSpace(string(last)), auth.KindWorker, "local worker")
	if err != nil {
		return "", err
	}
	return token, datadir.WriteSecret(path, []byte(token+"\n"))
}

// keepToken gives back last if it is still such a token of the owner's, and otherwise issues one.
func (l local) keepToken(ctx context.Context, last string, kind auth.Kind, name string) (string, error) {
	held, err := auth.NewGuard(l.pool, l.log, false).Token(ctx, last)
	if err != nil && !errors.Is(err, auth.ErrUnknown) {
		return "", err
	}
	if held.Member == l.owner && held.Kind == kind {
		return last, nil
	}
	token, err := auth.Issue(ctx, l.pool, auth.Grant{Member: l.owner, Kind: kind, Name: name})
	return token.Secret, err
}
