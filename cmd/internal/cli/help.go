package cli

import (
	"strings"

	"github.com/alecthomas/kong"
)

// headings has the title of each part of the help, by the part's first command.
var headings = map[string]string{
	"ls":        "The inbox:",
	"edit":      "An item:",
	"diff":      "A task's work:",
	"project":   "Projects and agents:",
	"workspace": "The workspace:",
	"login":     "This terminal:",
	"serve":     "This machine:",
}

var examples = map[string][]string{
	"":         {`intray add "Fix the flaky login test"`, "intray ls", "intray answer k3v9 1", `git diff | intray run reviewer "Review this"`},
	"add":      {`intray add --project app --attach crash.log "Find the crash"`, `intray add --kind question --option Tabs --option Spaces "How to indent?"`},
	"answer":   {"intray answer k3v9 2", `intray answer k3v9 2 --text "and add a test"`, "intray answer k3v9 < reply.md"},
	"run":      {`git diff | intray run reviewer "Review this"`, `intray run - "Sum up the README" --project app --timeout 10m --unattended`},
	"wait":     {`intray wait "$(intray workflow run release --input v2)"`},
	"watch":    {"intray watch --json | jq -r .item.title", "intray watch --lane all --after 1042"},
	"logs":     {"intray logs -f k3v9"},
	"edit":     {"intray edit k3v9 --priority urgent --project app", "intray edit k3v9 --body - < plan.md"},
	"snooze":   {"intray snooze k3v9 tomorrow 9"},
	"file":     {"intray file add k3v9 cart.png", "intray file get k3v9 report.csv -o - | sort"},
	"project":  {"intray project add app --repo git@example.com:acme/app.git", `intray project app --check "npm test" --rank 1`},
	"agent":    {`intray agent add reviewer --instructions "Find bugs. Be brief."`},
	"schedule": {`intray schedule add nightly "0 3 * * *" --agent triage`},
	"hook":     {"intray hook add shop --source github --event issues.opened"},
	"token":    {"intray token add --kind worker laptop > worker.token"},
	"fleet":    {"intray fleet cap day --cost 50", "intray fleet usage --days 7"},
	"notify":   {"intray notify add email", "intray notify quiet 22:00 07:30"},
	"redact":   {"intray redact < leaked.key"},
	"api":      {`intray api GET "items?lane=done&limit=5"`, `intray api PATCH items/k3v9x2m7q4ab '{"priority": "high"}'`},
	"completion": {
		"source <(intray completion bash)   # in ~/.bashrc",
		"source <(intray completion zsh)    # in ~/.zshrc",
		"intray completion fish | source    # in config.fish",
	},
}

func printHelp(options kong.HelpOptions, command *kong.Context) error {
	node := command.Selected()
	if node == nil {
		node = command.Model.Node
		var part *kong.Group
		for _, child := range node.Children {
			if title, starts := headings[child.Name]; starts {
				part = &kong.Group{Key: title, Title: title}
			}
			child.Group = part
		}
	}
	if lines := examples[commandName(node)]; lines != nil {
		node.Detail = "Examples:\n\n\t" + strings.Join(lines, "\n\t")
	}
	return kong.DefaultHelpPrinter(options, command)
}

// spellOutHelp takes no arguments, and "help COMMAND", for --help.
func spellOutHelp(args []string) []string {
	switch {
	case len(args) == 0:
		return []string{"--help"}
	case args[0] == "help":
		return append(args[1:], "--help")
	}
	return args
}
