package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/intray/intray/db/searchdb"
	"github.com/intray/intray/server/api"
)

const (
	workspace  = "bench"
	ownerEmail = "bench@example.com"
)

// server is an intray serve with its default settings.
type server struct {
	binary, databaseURL, secretKey string
	process                        *exec.Cmd

	// The clients prepare and check; their tokens also sign the timed calls.
	owner, agent, worker api.Client
}

func startServer(ctx context.Context, binary, databaseURL string) (*server, error) {
	s := &server{binary: binary, databaseURL: databaseURL, secretKey: rand.Text() + rand.Text()}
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
	cmd.Env = []string{"INTRAY_DATABASE_URL=" + s.databaseURL, "INTRAY_SECRET_KEY=" + s.secretKey}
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

func (s *server) signInLink(ctx context.Context) (string, error) {
	output, err := s.command(ctx, "admin", "link", "--email", ownerEmail).Output()
	if err != nil {
		return "", fmt.Errorf("make a sign-in link: %w", err)
	}
	link, err := url.Parse(strings.TrimSpace(string(output)))
	if err != nil {
		return "", err
	}
	return s.owner.URL + link.Path, nil
}

// settle waits until a burst of writes has been indexed for search, so that a
// row's own preparation doesn't take the cores from what it times.
func (s *server) settle(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, s.databaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for {
		if lags, err := searchdb.New(conn).IndexLags(ctx); len(lags) == 0 {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// replica starts another server on the same database.
func (s *server) replica(ctx context.Context) (*server, error) {
	other := *s
	return &other, other.start(ctx)
}

// memory gives the resident size in bytes.
func (s *server) memory(ctx context.Context) (int, error) {
	info, err := (&process.Process{Pid: int32(s.process.Process.Pid)}).MemoryInfoWithContext(ctx)
	if err != nil {
		return 0, fmt.Errorf("read the server's memory: %w", err)
	}
	return int(info.RSS), nil
}

// cpu gives the processor time that the server and the database have each used so far.
func (s *server) cpu(ctx context.Context) (server, database time.Duration, err error) {
	children, err := (&process.Process{Pid: int32(os.Getpid())}).ChildrenWithContext(ctx)
	for _, child := range children {
		if int(child.Pid) == s.process.Process.Pid {
			server = treeCPU(ctx, child)
		} else {
			database += treeCPU(ctx, child)
		}
	}
	return server, database, err
}

// treeCPU counts nothing for a process that ends while it is being read.
func treeCPU(ctx context.Context, p *process.Process) (used time.Duration) {
	if times, err := p.TimesWithContext(ctx); err == nil {
		used = time.Duration((times.User + times.System) * float64(time.Second))
	}
	children, _ := p.ChildrenWithContext(ctx)
	for _, child := range children {
		used += treeCPU(ctx, child)
	}
	return used
}
