package item

import "github.com/intray/intray/server/api"

// MayAttach refuses an actor who may not change an item's files. Whoever may patch it may.
func (b *Board) MayAttach(actor api.Actor, id string) error {
	return b.play(actor, func(m *move) error {
		it, err := m.find(id)
		if err != nil {
			return err
		}
		return m.mayPatch(it)
	})
}
