package item

import "github.com/intray/intray/server/api"

// Guard marks a question of the server's whose answer changes what runs on
// somebody's machine, and says who may give that answer.
type Guard struct {
	Topic  string `json:"topic"`            // names it in the audit log
	Person string `json:"person,omitempty"` // who may
	Admins bool   `json:"admins,omitempty"` // so may they
}

// Ask files a guarded question, unless one with its key is open. The board must hold any such.
func (b *Board) Ask(in api.NewItem, guard Guard) (filed api.Filed, err error) {
	for _, open := range b.Items {
		if open.Guard != nil && open.OpenKey() == in.Key {
			return api.Filed{Item: open.View(), Repeat: true}, nil
		}
	}
	err = b.play(System, func(m *move) error {
		it, err := m.compose(in)
		if err != nil {
			return err
		}
		it.Guard = &guard
		filed.ID = m.begin(&Item{}, it, api.EventCreated).item.ID
		return nil
	})
	if err == nil {
		filed.Item = b.Items[filed.ID].View()
	}
	return filed, err
}
