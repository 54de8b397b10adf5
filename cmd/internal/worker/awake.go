package worker

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

// Inhibitor gives this system's value for Config.Inhibitor, or nil if it has none.
func Inhibitor() []string {
	if runtime.GOOS == "darwin" {
		return []string{"/usr/bin/caffeinate", "-i", "cat"}
	}
	if _, err := os.Stat("/run/systemd/system"); err == nil {
		return []string{"systemd-inhibit", "--what=idle", "--who=Intray", "--why=An agent is working", "cat"}
	}
	return nil
}

// stayAwake holds off idle sleep until the function that it gives is called.
// The inhibitor's input also ends if the worker is killed.
func (m *machine) stayAwake() func() {
	if len(m.Inhibitor) == 0 {
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, m.Inhibitor[0], m.Inhibitor[1:]...)
	input, err := cmd.StdinPipe()
	if err == nil {
		cmd.Env, cmd.Cancel, cmd.WaitDelay = m.Env, input.Close, time.Second
		err = cmd.Start()
	}
	var waiting sync.WaitGroup
	waiting.Go(func() {
		if err == nil {
			err = cmd.Wait()
		}
		if ctx.Err() == nil {
			m.awakeWarning.Do(func() { m.Log.Warn("can't keep the machine from sleeping during sessions", "error", err) })
		}
	})
	return func() { cancel(); waiting.Wait() }
}
