package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/cmd/internal/worker"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/service"
)

// The service keeps its tokens in a folder of the worker's directory, with a
// copy of its flags for the doctor.
const (
	serviceDir       = "service"
	serviceFlagsFile = "flags.json"
)

type installWorker struct {
	NoStart bool `help:"Only write the service's files."`
}

func (i installWorker) Run(ctx context.Context, c *workerCommand, log *slog.Logger) error {
	config, err := c.config(log)
	if err != nil {
		return err
	}
	if err := worker.CheckServer(ctx, config); err != nil {
		return fmt.Errorf("nothing was installed: %w", err)
	}
	manager, err := service.For(runtime.GOOS, os.Environ())
	if err != nil {
		return err
	}
	program, err := ownPath()
	if err != nil {
		return err
	}
	logFile := cmp.Or(c.LogFile, filepath.Join(config.DataDir, "logs", "worker.log"))
	flags, err := storeSettings(config, serviceFlags(config, c.Agents))
	if err != nil {
		return fmt.Errorf("store the worker's token: %w", err)
	}
	// A shell's temporary directory may not outlive its login.
	env := slices.DeleteFunc(worker.AgentEnv(os.Environ(), config.PassEnv), func(setting string) bool { return strings.HasPrefix(setting, "TMPDIR=") })
	logging := []string{"--log-file=" + logFile, "--log-format=" + string(c.LogFormat), "--log-level=" + c.LogLevel}
	if err := manager.Write(slices.Concat([]string{program, "worker"}, logging, flags), env); err != nil {
		return err
	}
	fmt.Printf("Wrote %s. The worker logs to %s.\n", manager.File, logFile)
	if i.NoStart {
		return nil
	}
	if err := manager.Start(ctx); err != nil {
		return err
	}
	fmt.Println("The worker is running, and starts whenever you log in.")
	return nil
}

// ownPath prefers the name on PATH, since a package manager's link outlives an upgrade.
func ownPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if named, err := exec.LookPath("intray"); err == nil && filepath.IsAbs(named) {
		a, _ := filepath.EvalSymlinks(named)
		if b, err := filepath.EvalSymlinks(self); err == nil && a == b {
			return named, nil
		}
	}
	return self, nil
}

// storeSettings gives the flags with those of the stored tokens added.
func storeSettings(config worker.Config, flags []string) ([]string, error) {
	dir := filepath.Join(config.DataDir, serviceDir)
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	for i, token := range config.Tokens() {
		file := filepath.Join(dir, fmt.Sprint("token-", i+1))
		if err := datadir.WriteSecret(file, []byte(token+"\n")); err != nil {
			return nil, err
		}
		flags = append(flags, "--token-file="+file)
	}
	return flags, agent.WriteJSON(filepath.Join(dir, serviceFlagsFile), flags)
}

// serviceFlags spells out a configuration, so that it depends on no variable and no working directory.
func serviceFlags(config worker.Config, agents agentFlags) []string {
	var flags []string
	add := func(name string, values ...string) {
		for _, value := range slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" }) {
			flags = append(flags, "--"+name+"="+value)
		}
	}
	add("url", config.URL)
	add("workspace", config.Workspace)
	add("data", filepath.Dir(config.DataDir))
	add("slots", fmt.Sprint(config.Slots))
	add("permit", string(config.Permit))
	add("idle", config.Idle.String())
	add("min-free", fmt.Sprint(agents.MinFree))
	add("allow-sleep", fmt.Sprint(agents.AllowSleep))
	add("acp", config.ACP)
	add("label", config.Labels...)
	add("hide", config.Hide...) // with the token files that the service's are copies of
	add("pass-env", config.PassEnv...)
	add("allow-command", config.AllowCommands...)
	add("command-timeout", config.CommandTimeout.String())
	add("preview-host", config.PreviewHost)
	for _, host := range slices.Sorted(maps.Keys(config.Forges)) {
		add("forge", host+"="+config.Forges[host])
	}
	listEntry := strings.NewReplacer(",", `\,`).Replace
	for _, prefix := range config.AllowRepos {
		add("allow-repo", listEntry(prefix))
	}
	for _, prefix := range config.TrustRepos {
		add("trust-repo", listEntry(prefix))
	}
	for _, name := range slices.Sorted(maps.Keys(config.Commands)) {
		program := config.Commands[name]
		if strings.Contains(program, "/") {
			program = expandPath(program)
		}
		add("command", name+"="+strings.ReplaceAll(program, ";", `\;`))
	}
	rules := config.Accounts
	for _, home := range rules.First {
		add("account", home.Runtime+"="+home.Dir)
	}
	for _, name := range rules.Exclude {
		add("exclude-account", listEntry(name))
	}
	for _, name := range slices.Sorted(maps.Keys(rules.Projects)) {
		add("limit-account", name+"="+strings.Join(rules.Projects[name], ","))
	}
	for _, name := range slices.Sorted(maps.Keys(rules.Reserve)) {
		add("reserve-account", fmt.Sprintf("%s=%d", listEntry(name), rules.Reserve[name]))
	}
	return flags
}

type uninstallWorker struct{}

func (uninstallWorker) Run(ctx context.Context, c *workerCommand) error {
	dir, err := datadir.Resolve(c.Data)
	if err != nil {
		return err
	}
	manager, err := service.For(runtime.GOOS, os.Environ())
	if err != nil {
		return err
	}
	if err := manager.Remove(ctx); err != nil {
		return err
	}
	fmt.Printf("Removed %s. Revoke the worker's token if it is no longer needed.\n", manager.File)
	return os.RemoveAll(filepath.Join(dir, workerDir, serviceDir))
}
