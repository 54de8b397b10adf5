package digest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAWorkspaceMadeJustBeforeADigestSkipsIt(t *testing.T) {
	t.Parallel()
	at, err := firstDue(time.Date(2027, 1, 4, 8, 59, 0, 0, time.UTC))
	require.NoError(t, err)
	assert.Equal(t, time.Date(2027, 1, 4, 17, 0, 0, 0, time.UTC), *at)
}
