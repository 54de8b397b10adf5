// Package worker is the daemon that claims sessions and runs agents on them.
package worker

import (
	"context"
	"errors"
)

// Run works until ctx ends.
func Run(_ context.Context, config Config) error {
	if _, err := config.settled(); err != nil {
		return err
	}
	return errors.New("this build's worker can't claim sessions")
}
