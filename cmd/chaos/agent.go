package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	agentName = "chaos-agent"

	// A task that lingers writes for longer than a fault takes to lapse its lease.
	lingerNotes, lingerPause = 12, 400 * time.Millisecond
	// maxRefusals makes an agent stubborn: it goes on writing when its session is over.
	maxRefusals = 10
)

// agent is the command that the workers run: this program, under another name.
type agent struct {
	dir     string // the run's
	journal journal
	server  *api.Client
	item    string
	session string
}

func actAsAgent(ctx context.Context, dir string) error {
	a := &agent{dir: dir, journal: journalIn(dir), item: os.Getenv("INTRAY_ITEM"), server: &api.Client{
		URL: os.Getenv("INTRAY_URL"), Workspace: os.Getenv("INTRAY_WORKSPACE"), Token: os.Getenv("INTRAY_TOKEN"), HTTP: &http.Client{},
	}}
	brief, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	me, err := stubbornly(ctx, a.server, func(ctx context.Context, c *api.Client) (api.Identity, error) { return c.Me(ctx) })
	if err != nil {
		return err
	}
	a.session = me.ID
	fmt.Fprintln(os.Stderr, "Session", a.session)
	if err := errors.Join(a.read(string(brief)), a.haunt(ctx), a.leaveWork(ctx), a.writeNote(ctx)); err != nil {
		return err
	}
	if err := a.follow(ctx, taskIn(string(brief))); err != nil {
		return err
	}
	mark := newMark()
	fmt.Println(mark)
	return a.journal.note(entry{Fact: printed, Session: a.session, Mark: mark})
}

func (a *agent) follow(ctx context.Context, t task) error {
	switch t.script {
	case failsOnce:
		if !a.remembers("failed") {
			return errors.Join(a.remember("failed", ""), errors.New("failing once, as planned"))
		}
	case asks:
		if !a.remembers("asked") {
			return a.ask(ctx, t)
		}
	case lingers:
		for range lingerNotes {
			sleep(ctx, lingerPause)
			if err := a.writeNote(ctx); err != nil {
				return err
			}
		}
		return a.fetchBrief(ctx)
	case spawns:
		return a.spawn(ctx, t.number%2 == 0)
	}
	return nil
}

// read notes the answers that a brief gives the agent to act on.
func (a *agent) read(brief string) error {
	_, answers, _ := strings.Cut(brief, "\n## Answers to act on\n")
	answers, _, _ = strings.Cut(answers, "\n## ")
	return a.journal.note(entry{Fact: read, Session: a.session, Names: markPattern.FindAllString(answers, -1)})
}

// fetchBrief gets the answers that have come during the session, as an agent CLI does.
func (a *agent) fetchBrief(ctx context.Context) error {
	brief, err := stubbornly(ctx, a.server, func(ctx context.Context, c *api.Client) (string, error) {
		var reply struct {
			Result struct {
				IsError bool
				Content []struct{ Text string }
			}
		}
		header := http.Header{"Authorization": {"Bearer " + c.Token}, "Accept": {"application/json, text/event-stream"}}
		const call = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_brief", "arguments": {}}}`
		if err := post(ctx, c, c.Endpoint("mcp"), header, call, &reply); err != nil {
			return "", err
		}
		if reply.Result.IsError || len(reply.Result.Content) == 0 {
			return "", fmt.Errorf("get_brief failed: %v", reply.Result.Content)
		}
		return reply.Result.Content[0].Text, nil
	})
	if err != nil {
		return err
	}
	return a.read(brief)
}

func (a *agent) writeNote(ctx context.Context) error {
	mark := newMark()
	if _, err := stubbornly(ctx, a.server, func(ctx context.Context, c *api.Client) (api.Patched, error) {
		return c.Patch(ctx, a.item, api.Patch{Note: &mark})
	}); err != nil {
		return err
	}
	return a.journal.note(entry{Fact: acknowledged, Item: a.item, Session: a.session, Mark: mark})
}

func (a *agent) ask(ctx context.Context, t task) error {
	mark := newMark()
	question, err := stubbornly(ctx, a.server, func(ctx context.Context, c *api.Client) (api.Filed, error) {
		return c.File(ctx, api.NewItem{
			Kind: api.KindQuestion, Title: t.title() + ": which way?", Body: mark, Options: []api.Option{{Text: "Left", Recommended: true}, {Text: "Right"}},
		})
	})
	if err != nil {
		return err
	}
	return errors.Join(a.journal.note(entry{Fact: acknowledged, Item: question.ID, Session: a.session, Mark: mark}), a.remember("asked", ""))
}

// haunt writes with the token of the task's last session, as a request would that had been
// under way all this time. The checker finds it in the ledger if it was let in.
func (a *agent) haunt(ctx context.Context) error {
	if token, _ := os.ReadFile(a.memory("token")); len(token) > 0 {
		ghost, mark := *a.server, newMark()
		ghost.Token = string(token)
		_, _ = insist(ctx, &ghost, func(ctx context.Context, c *api.Client) (api.Patched, error) {
			return c.Patch(ctx, a.item, api.Patch{Note: &mark})
		})
	}
	return a.remember("token", a.server.Token)
}

// leaveWork notes which sessions' files are in the checkout, and adds its own. In a repository, every other session commits.
func (a *agent) leaveWork(ctx context.Context) error {
	earlier, err := filepath.Glob(a.item + "-*")
	if err != nil {
		return err
	}
	if err := errors.Join(a.journal.note(entry{Fact: found, Session: a.session, Names: earlier}), os.WriteFile(a.session, []byte("Work.\n"), 0o600)); err != nil {
		return err
	}
	if _, err := os.Stat(".git"); os.IsNotExist(err) || len(earlier)%2 == 1 {
		return nil
	}
	if err := git(ctx, nil, "add", "--all"); err != nil {
		return err
	}
	return git(ctx, nil, "commit", "--quiet", "--message", a.session)
}

// memory names a file that the task's sessions share, outside Intray.
func (a *agent) memory(name string) string { return filepath.Join(a.dir, "memory", a.item+"."+name) }

func (a *agent) remember(name, text string) error {
	return os.WriteFile(a.memory(name), []byte(text), 0o600)
}

func (a *agent) remembers(name string) bool {
	_, err := os.Stat(a.memory(name))
	return err == nil
}

// stubbornly is insist that also outlasts some refusals of its token, since a lost session may be taken back.
func stubbornly[Reply any](ctx context.Context, client *api.Client, call func(context.Context, *api.Client) (Reply, error)) (Reply, error) {
	refusals := 0
	return insist(ctx, client, func(ctx context.Context, c *api.Client) (Reply, error) {
		reply, err := call(ctx, c)
		if api.StatusOf(err) == http.StatusUnauthorized && refusals < maxRefusals {
			refusals++
			return reply, errors.New(err.Error())
		}
		return reply, err
	})
}
