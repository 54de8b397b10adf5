package stream

import (
	"strings"
	"testing"

	"github.com/r3labs/sse/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/intray/intray/server/item"
)

func TestFramingLeavesNoGoroutine(t *testing.T) {
	defer goleak.VerifyNone(t)
	for range 1000 {
		require.Equal(t, "id: 7\ndata: [1]\nevent: changes\n\n", string(wire(&sse.Event{ID: []byte("7"), Event: []byte("changes"), Data: []byte("[1]")})))
	}
	assert.Equal(t, ": ping\n\n", string(ping()))
}

func TestFramesFollowOnAndStayUnderTheLimit(t *testing.T) {
	events := make([]item.Event, 1000)
	for i := range events {
		events[i] = item.Event{Seq: int64(i + 11), Item: &item.Item{Title: strings.Repeat("é", 300)}}
	}
	cursor := int64(10)
	for _, f := range frames(events) {
		assert.Equal(t, cursor, f.after)
		assert.Less(t, len(f.wire()), 60<<10)
		cursor += int64(strings.Count(string(f.wire()), `{"seq":`))
		assert.Equal(t, cursor, f.through)
	}
	assert.EqualValues(t, 1010, cursor)
}
