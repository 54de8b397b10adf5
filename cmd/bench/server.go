package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/intray/intray/server/api"
)

const (
	workspace  = "bench"
	ownerEmail = "bench@example.com"
)

// server is an intray serve with its default settings.
type server struct {
	binary, databaseURL string
	process             *exec.Cmd

	// The clients prepare and check; their tokens also sign the timed calls.
	owner, agent, worker api.Client
}

func startServer(ctx context.Context, binary, databaseURL string) (*server, error) {
	s := &server{binary: binary, databaseURL: databaseURL}
	token, err := s.command(ctx, "admin", "token", "--email", ownerEmail, "--workspace", workspace).Output()
	if err != nil {
		return nil, fmt.Errorf("make a token: %w", err)
	}
	s.owner = api.Client{
		Workspace: workspace, Token: strings.TrimSpace(string(token)),
		HTTP: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients, ReadBufferSize: maxFrame}},
	}
	if err := s.start(ctx); err != nil {
		return nil, err
	}
	for kind, client := range map[string]*api.Client{"agent": &s.agent, "worker": &s.worker} {
		made, err := s.owner.CreateToken(ctx, api.NewToken{Kind: kind})
		if err != nil {
			s.kill()
			return nil, err
		}
		*client = s.owner
		client.Token = made.Token
	}
	return s, nil
}

func (s *server) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.binary, args...)
	cmd.Env = []string{"INTRAY_DATABASE_URL=" + s.databaseURL}
	cmd.Stderr = os.Stderr
	return cmd
}

func (s *server) start(ctx context.Context) error {
	s.process = s.command(ctx, "serve", "--addr", "127.0.0.1:0")
	stdout, err := s.process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := s.process.Start(); err != nil {
		return err
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if url, ok := strings.CutPrefix(lines.Text(), "Intray is listening on "); ok {
			s.owner.URL, s.agent.URL, s.worker.URL = url, url, url
			go io.Copy(io.Discard, stdout) //nolint:errcheck // it ends with the process
			return nil
		}
	}
	return errors.Join(errors.New("the server did not start"), s.process.Wait())
}

// crash kills the server and starts another, which knows only what was stored.
func (s *server) crash(ctx context.Context) error {
	s.kill()
	return s.start(ctx)
}

func (s *server) kill() {
	if s.process.Process != nil {
		_ = s.process.Process.Kill() // fails only if it has ended
		_ = s.process.Wait()         // reports the kill
	}
}

// memory gives the resident size in bytes.
func (s *server) memory(ctx context.Context) (int, error) {
	output, err := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(s.process.Process.Pid)).Output()
	if err != nil {
		return 0, fmt.Errorf("run ps: %w", err)
	}
	kib, err := strconv.Atoi(strings.TrimSpace(string(output)))
	return kib << 10, err
}
