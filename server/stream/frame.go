package stream

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/r3labs/sse/v2"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// maxFrame keeps an event, with its other lines, under 60 KiB. The limits on
// titles and options keep any one change well below it.
const maxFrame = 59 << 10

// frame is one event: the changes after one sequence and through another.
type frame struct {
	after, through int64
	at             time.Time // of its first change
	size           int
	wire           func() []byte // made by the first stream to send it
}

// frames cuts a run of changes into as few frames as hold them.
func frames(events []item.Event) (all []frame) {
	var changes [][]byte
	for i, event := range events {
		change, err := json.Marshal(api.Change{Seq: event.Seq, Type: event.Type, Item: event.Item.Row()})
		if err != nil {
			panic(err) // every part of a Change has a JSON form
		}
		if i == 0 || all[len(all)-1].size+len(change)+len(",") > maxFrame {
			all = append(all, frame{after: event.Seq - 1, at: event.At, size: len("[")})
		}
		last := &all[len(all)-1]
		last.through, last.size, changes = event.Seq, last.size+len(change)+len(","), append(changes, change)
	}
	for i, f := range all {
		count := f.through - f.after
		data := slices.Concat([]byte("["), bytes.Join(changes[:count], []byte(",")), []byte("]"))
		changes = changes[count:]
		all[i].wire = sync.OnceValue(func() []byte {
			return wire(&sse.Event{ID: strconv.AppendInt(nil, f.through, 10), Event: []byte(api.StreamEvent), Data: data})
		})
	}
	return all
}
