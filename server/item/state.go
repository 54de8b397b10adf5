package item

import (
	"encoding/json"
	"fmt"

	quick "github.com/segmentio/encoding/json"
)

// State encodes the item without its long texts, which are stored beside it.
func (it *Item) State() []byte {
	short := *it
	short.Body, short.Note, short.Result = "", "", ""
	return encode(&short)
}

// Decode reads what State wrote. Every write and every row of a list does, and
// this library takes a quarter of the standard one's time.
func Decode(state []byte) (*Item, error) {
	var it Item
	if err := quick.Unmarshal(state, &it); err != nil {
		return nil, fmt.Errorf("decode an item: %w", err)
	}
	return &it, nil
}

func encode(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // every part of an Item has a JSON form
	}
	return encoded
}
