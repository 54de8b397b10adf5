package item

import "github.com/intray/intray/server/api"

// Preview is a task's preview. It is replaced, never modified.
type Preview struct {
	api.Preview
	Worker string `json:"worker"`
	By     string `json:"by"` // the id of the person who asked for it
}

// StartPreview has a worker preview a commit, in place of any other.
func (b *Board) StartPreview(actor api.Actor, id, worker, commit string) error {
	return b.play(actor, func(m *move) error {
		task := m.edit(id, api.EventUpdated).item
		if task.Closed {
			return api.Conflict("This task is closed. Reopen it to preview its work.")
		}
		if old := task.Preview; old == nil || old.Commit != commit || old.Worker != worker {
			task.Preview = &Preview{Worker: worker, By: actor.ID, Preview: api.Preview{ID: b.NewID(), Commit: commit, Until: b.Now.Add(api.PreviewTime)}}
		}
		return nil
	})
}

// ShowPreview gives a preview its address or, with none, ends it. It does nothing to one that is over.
func (b *Board) ShowPreview(id, preview, url string) {
	old := b.Items[id].Preview
	if old == nil || old.ID != preview {
		return
	}
	m := b.move(System)
	defer m.commit()
	task := m.edit(id, api.EventUpdated).item
	if task.Preview = nil; url != "" {
		task.Preview = new(*old)
		task.Preview.URL = url
	}
}
