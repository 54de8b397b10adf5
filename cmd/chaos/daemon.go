package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

const daemonName = "chaos-daemon"

// spawn leaves a grandchild of the worker's behind, in a session of its own and with an empty environment.
// A deaf one ignores SIGTERM.
func (a *agent) spawn(ctx context.Context, deaf bool) error {
	daemon := exec.CommandContext(ctx, filepath.Join(a.dir, daemonName), a.session, fmt.Sprint(deaf))
	daemon.Env, daemon.SysProcAttr = []string{}, &syscall.SysProcAttr{Setsid: true}
	ready, err := daemon.StdoutPipe()
	if err != nil {
		return err
	}
	if err := daemon.Start(); err != nil {
		return err
	}
	_, err = io.ReadAll(ready)
	return err
}

// actAsDaemon lasts as long as the run's directory, unless it is ended.
func actAsDaemon() {
	if slices.Contains(os.Args, "true") {
		signal.Ignore(syscall.SIGTERM)
	}
	_ = os.Stdout.Close()
	for range time.Tick(time.Second) {
		if _, err := os.Lstat(os.Args[0]); err != nil {
			return
		}
	}
}

// agentProcesses finds this run's agents and their daemons, by the paths in its own directory that they were started from.
func (s *site) agentProcesses(ctx context.Context) (map[int32][]string, error) {
	pids, err := process.PidsWithContext(ctx)
	ours := map[int32][]string{}
	for _, pid := range pids {
		args, _ := (&process.Process{Pid: pid}).CmdlineSliceWithContext(ctx) // one that has ended has none
		if len(args) > 0 && (args[0] == filepath.Join(s.dir, agentName) || args[0] == filepath.Join(s.dir, daemonName)) {
			ours[pid] = args
		}
	}
	return ours, err
}

// killAgents ends those that the killed workers have left.
func (s *site) killAgents() {
	ctx := context.Background()
	_ = await(ctx, func() bool {
		left, _ := s.agentProcesses(ctx) // nothing more can be done
		for pid := range left {
			_ = syscall.Kill(int(pid), syscall.SIGKILL)
		}
		return len(left) == 0
	})
}
