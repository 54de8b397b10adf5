package codex

import (
	"context"
	"regexp"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

const (
	// maxHosts bounds the hosts that one session can put to a person.
	maxHosts = 20

	hostAdvice   = "It blocks the network, also for escalated commands. If you need a host that was blocked, end your turn: a person is asked, and you are resumed. "
	hostsDecided = "A person has decided on the blocked hosts. If there is a context named denial, it says which stay blocked. Go on with the task."
)

var blockedHost = regexp.MustCompile(`Network access to "([\w.:-]+)" was blocked`)

// network is what the sandbox's proxy lets through. Codex doesn't prompt for a
// host, and reads the list only as it starts, so hosts are settled between runs.
type network struct {
	verdicts map[string]string // "allow" or "deny", by host
	blocked  []string          // not yet put to a person
}

// note takes a command's output.
func (n *network) note(output string) {
	if match := blockedHost.FindStringSubmatch(output); match != nil && n.verdicts[match[1]] == "" && len(n.verdicts) < maxHosts {
		n.verdicts[match[1]], n.blocked = "deny", append(n.blocked, match[1])
	}
}

// settle asks about the blocked hosts, and gives what to tell the model of denials.
func (n *network) settle(ctx context.Context, job agent.Job) (denials string) {
	for _, host := range n.blocked {
		if denial := job.Decide(ctx, agent.Network(host)); denial != "" {
			denials += host + ": " + denial + "\n"
		} else {
			n.verdicts[host] = "allow"
		}
	}
	n.blocked = nil
	return denials
}
