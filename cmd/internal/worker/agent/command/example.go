package command

import (
	_ "embed" // for the script

	"github.com/intray/intray/server/api"
)

//go:embed example.sh
var exampleScript string

// Example is the script behind the sample project, which shows the loop of
// question, answer and result without a model. It files its question by running
// the program at intray.
func Example(intray string) Runtime {
	return Runtime{Name: api.RuntimeExample, Path: "/bin/sh", Args: []string{"-c", exampleScript, "example.sh", intray}}
}
