package stream

import (
	"encoding/json"
	"time"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// maxFrame keeps an event, with its other lines, under 60 KiB. The limits on
// titles and options keep any one change well below it.
const maxFrame = 59 << 10

// frame is the JSON array of the changes after one sequence and through another.
type frame struct {
	after, through int64
	data           []byte
	at             time.Time // of its first change
}

func encode(event item.Event) []byte {
	encoded, err := json.Marshal(api.Change{Seq: event.Seq, Type: event.Type, Item: event.Item.Row()})
	if err != nil {
		panic(err) // every part of a Change has a JSON form
	}
	return encoded
}

// newFrame takes as many as fit of the encoded changes, which follow on from after.
func newFrame(after int64, changes [][]byte) frame {
	count, size := 1, len(changes[0])+len("[]")
	for count < len(changes) && size+len(changes[count])+len(",") <= maxFrame {
		size += len(changes[count]) + len(",")
		count++
	}
	data := append(make([]byte, 0, size), '[')
	for _, change := range changes[:count] {
		data = append(append(data, change...), ',')
	}
	data[size-1] = ']'
	return frame{after: after, through: after + int64(count), data: data}
}
