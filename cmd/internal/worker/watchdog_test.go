package worker

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
)

func TestWaitingOnAPersonIsNotSilence(t *testing.T) {
	t.Parallel()
	var p pulse
	p.hear(api.LogTool + "Bash make paint\nmore")
	p.hear(api.LogOutput + "stirring")
	first, second := p.hold(), p.hold()

	first()
	silent, _ := p.wait(time.Hour)
	assert.Zero(t, silent)

	second()
	silent, last := p.wait(time.Minute)
	assert.Equal(t, time.Minute, silent)
	assert.Equal(t, "Bash make paint", last)
}
