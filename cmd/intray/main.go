// Command intray is a team's inbox for its coding agents: the server, the
// worker and the commands that talk to them.
package main

import (
	"os"

	"github.com/intray/intray/cmd/internal/cli"
	"github.com/intray/intray/web"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], web.Mount))
}
