package service

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

const unitName = "intray-worker.service"

// With KillMode=mixed only the worker gets SIGTERM, so that it can end its
// agents itself and save their work.
const unit = `[Unit]
Description=Intray worker

[Service]
ExecStart=%s
%sRestart=on-failure
RestartSec=30
KillMode=mixed
TimeoutStopSec=30
OOMPolicy=continue

[Install]
WantedBy=default.target
`

func systemd(home string, env []string) Manager {
	config := cmp.Or(agent.Getenv(env, "XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	return Manager{
		File: filepath.Join(config, "systemd", "user", unitName), env: env, program: "systemctl", describe: describeUnit,
		start: [][]string{{"--user", "daemon-reload"}, {"--user", "enable", "--now", unitName}},
		stop:  [][]string{{"--user", "disable", "--now", unitName}},
	}
}

func describeUnit(command, env []string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`).Replace
	var words, settings strings.Builder
	fmt.Fprintf(&words, `"%s"`, escape(command[0]))
	for _, arg := range command[1:] { // where variables would be expanded
		fmt.Fprintf(&words, " \\\n  \"%s\"", strings.ReplaceAll(escape(arg), "$", "$$"))
	}
	for _, setting := range env {
		fmt.Fprintf(&settings, "Environment=\"%s\"\n", escape(setting))
	}
	return fmt.Sprintf(unit, &words, &settings)
}
