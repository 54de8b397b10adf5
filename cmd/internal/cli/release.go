package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"

	"github.com/intray/intray/server/api"
)

type versionCommand struct {
	JSON bool `help:"Print JSON."`
}

func (c versionCommand) Run() error {
	platform := runtime.GOOS + "/" + runtime.GOARCH
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(map[string]any{
			"version": api.Version(), "protocol": api.Protocol, "platform": platform, "go": runtime.Version(),
		})
	}
	_, err := fmt.Printf("intray %s (worker protocol %d, %s, %s)\n", api.Version(), api.Protocol, platform, runtime.Version())
	return err
}
