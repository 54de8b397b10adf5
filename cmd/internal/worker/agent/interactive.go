package agent

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

// Interactive gives the command that opens a person's own CLI in dir, to take
// over the task whose thread is in a file. env is theirs, and the caller connects
// the terminal. An agent may have written the directory's settings, so only the
// person's own are loaded.
func (c CLI) Interactive(env []string, dir, threadFile string) (*exec.Cmd, error) {
	path := Find(c.Name, env)
	if path == "" {
		return nil, fmt.Errorf("%s is not on PATH: install it with `%s`", c.Title, c.Install)
	}
	dir, threadFile = resolve(dir), resolve(threadFile)
	if !filepath.IsAbs(dir) || !filepath.IsAbs(threadFile) {
		return nil, fmt.Errorf("%s needs absolute paths to the checkout and the thread", c.Title)
	}
	cmd := exec.Command(path, append(c.OwnSettings(dir), "--", fmt.Sprintf(takeOverPrompt, threadFile))...) //nolint:noctx // the person ends it
	cmd.Dir, cmd.Env = dir, env
	return cmd, nil
}
