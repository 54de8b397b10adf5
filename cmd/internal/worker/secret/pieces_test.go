package secret

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Trimming the line again for each of its bytes would take hours here.
func TestALineThatEndsInManyReturnsIsMaskedInOnePass(t *testing.T) {
	t.Parallel()
	p, returns := newPieces(), strings.Repeat("\r", 4<<20)
	p.add("TOKEN", "made-up-value-of-a-token")
	masked, kept := strings.CutSuffix(p.mask("cut at made-up"+returns), returns)
	assert.True(t, kept)
	assert.Equal(t, "cut at [secret:TOKEN]", masked[:min(len(masked), 100)])
}
