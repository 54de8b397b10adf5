package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// Settings have short variables, such as INTRAY_SLOTS: all the flags of the
// commands that run on a machine, and those that mean the same on every command.
var (
	machineCommands = []string{"serve", "worker", "doctor", "admin"}
	sharedFlags     = []string{"url", "token-file", "workspace", "data", "json"}
)

// shortToo lists the other flags that have a short variable. One of these may
// have been set for another command, so its use is announced.
var shortToo = map[string]string{
	"add":              "body project priority runtime agent kind parent option recommend later",
	"ls":               "lane mine limit",
	"answer":           "text offer",
	"project set":      "setup check preview copy land",
	"preview":          "stop",
	"checkout":         "replace",
	"take":             "replace with",
	"give":             "text",
	"agent add":        "instructions runtime model effort label timeout schedule zone hook event start project",
	"schedule add":     "agent workflow zone project input",
	"schedule preview": "zone",
	"workflow run":     "input title project",
	"hook add":         hookRules + " source secret-stdin",
	"hook set":         hookRules + " name",
	"hook preview":     hookRules,
	"hook rotate":      "secret-stdin",
	"admin token":      "role",
}

const hookRules = "event title body key project agent workflow start"

// variables names those that set a command's flag, the one that wins first. Most
// name the command too, as INTRAY_EDIT_TITLE does, so that none is set by accident.
// The tag env:"-" denies a flag the short form.
func variables(command string, flag *kong.Flag) []string {
	long, short := variable(command+" "+flag.Name), variable(flag.Name)
	top, _, _ := strings.Cut(command, " ")
	switch {
	case flag.Tag.Get("env") == "-":
	case slices.Contains(strings.Fields(shortToo[command]), flag.Name):
		return []string{long, short}
	case slices.Contains(machineCommands, top), slices.Contains(sharedFlags, flag.Name):
		return []string{short}
	}
	return []string{long}
}

func variable(name string) string {
	return "INTRAY_" + strings.ToUpper(strings.NewReplacer(" ", "_", "-", "_").Replace(name))
}

// bindVariables gives variables to the selected command alone, so that it never trips on another's.
func bindVariables(command *kong.Context) error {
	for node := command.Selected(); node != nil && node.Parent != nil; node = node.Parent {
		for _, flag := range node.Flags {
			flag.Envs = variables(commandName(node), flag)
			flag.Tag.Envs = flag.Envs
		}
	}
	return nil
}

// announceVariables says which flags come from the variables of shortToo.
func announceVariables(command *kong.Context) {
	for _, flag := range command.Flags() {
		typed := slices.ContainsFunc(command.Path, func(step *kong.Path) bool { return step.Flag == flag })
		if len(flag.Envs) == 2 && !typed && os.Getenv(flag.Envs[0]) == "" && os.Getenv(flag.Envs[1]) != "" {
			fmt.Fprintf(os.Stderr, "intray: --%s is set by %s.\n", flag.Name, flag.Envs[1])
		}
	}
}

// forgetEmptyVariables makes an empty variable mean the default, as templates
// for containers and services expect. As a path it would mean the working directory.
func forgetEmptyVariables() {
	for _, setting := range os.Environ() {
		if name, value, _ := strings.Cut(setting, "="); value == "" && strings.HasPrefix(name, "INTRAY_") {
			os.Unsetenv(name)
		}
	}
}
