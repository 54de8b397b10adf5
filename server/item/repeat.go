package item

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

// AskPrint is the same for asks that repeat each other by title, and empty for
// other kinds. Asks with no parent repeat only those of the same filer.
func AskPrint(kind api.Kind, parent, filer, title string) string {
	if !isAsk(kind) {
		return ""
	}
	sum := sha256.Sum256([]byte(cmp.Or(parent, filer) + "\n" + prose.Fold(title)))
	return hex.EncodeToString(sum[:16])
}

// OpenPrint is the item's AskPrint while it is open.
func (it *Item) OpenPrint() string {
	if !it.IsOpen() || it.Request != nil {
		return ""
	}
	return AskPrint(it.Kind, it.Parent, it.Filer, it.Title)
}

// OpenKey is the item's key while it is open.
func (it *Item) OpenKey() string {
	if !it.IsOpen() {
		return ""
	}
	return it.Key
}

// repeated finds the oldest open item that a new one repeats.
func (m *move) repeated(it *Item) (oldest *Item) {
	if it.Key == "" && !it.IsAsk() {
		return nil
	}
	// What the server files by itself repeats only its own rows, so that nobody can hide one by taking its key.
	anybodys := m.byPerson() || m.actor.Kind == api.ActorAgent || m.actor.Kind == api.ActorSession
	for _, open := range m.board.Items {
		if (anybodys || open.Filer == it.Filer) && it.repeats(open) && (oldest == nil || open.Born < oldest.Born) {
			oldest = open
		}
	}
	return oldest
}

func (it *Item) repeats(open *Item) bool {
	sameKey := it.Key != "" && it.Key == open.OpenKey()
	switch {
	case it.IsAsk() != open.IsAsk():
		return false
	case !it.IsAsk():
		return sameKey
	case it.OpenPrint() == open.OpenPrint():
		return true
	case it.Parent != open.Parent && (it.aboutOwnWork() || open.aboutOwnWork()):
		return false
	}
	return sameKey && slices.EqualFunc(it.options(), open.options(), func(a, b api.Option) bool {
		return a.Text == b.Text && a.Action == b.Action
	})
}

// aboutOwnWork reports whether an answer to this ask approves one task's work, and so no other's.
func (it *Item) aboutOwnWork() bool { return it.Kind == api.KindReview || merges(it.options()) }

const sharedAsk = "other tasks have asked this too; withdraw it, or file a new ask"

// shared reports whether an agent is writing to an ask whose answer other tasks wait for.
func (m *move) shared(ask *Item) bool { return !m.byPerson() && len(ask.Askers) > 1 }
