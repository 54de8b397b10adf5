package service

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
)

const agentLabel = "intray.worker"

const plist = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
	<key>Label</key><string>` + agentLabel + `</string>
	<key>ProgramArguments</key>
	<array>
%s	</array>
	<key>EnvironmentVariables</key>
	<dict>
%s	</dict>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
	<key>ThrottleInterval</key><integer>30</integer>
	<key>ExitTimeOut</key><integer>30</integer>
</dict>
</plist>
`

func launchd(home string, env []string) Manager {
	file, domain := filepath.Join(home, "Library", "LaunchAgents", agentLabel+".plist"), fmt.Sprint("gui/", os.Getuid())
	return Manager{
		File: file, env: env, program: "launchctl", describe: describeAgent,
		start: [][]string{{"bootstrap", domain, file}},
		stop:  [][]string{{"bootout", domain, file}},
	}
}

func describeAgent(command, env []string) string {
	var words, settings strings.Builder
	for _, word := range command {
		fmt.Fprintf(&words, "\t\t<string>%s</string>\n", html.EscapeString(word))
	}
	for _, setting := range env {
		name, value, _ := strings.Cut(html.EscapeString(setting), "=")
		fmt.Fprintf(&settings, "\t\t<key>%s</key><string>%s</string>\n", name, value)
	}
	return fmt.Sprintf(plist, &words, &settings)
}
