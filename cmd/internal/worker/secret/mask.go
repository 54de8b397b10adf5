// Package secret finds a session's secrets in what is about to leave the worker.
// It guards against accidents: an agent that has a value can always disguise it.
package secret

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

// Mask replaces values with [secret:NAME]. A nil one changes nothing.
type Mask struct {
	whole   *api.Mask
	pieces  pieces
	telling *api.Mask // of what can be nothing but a secret
	names   []string
}

// NewMask gives nil for a kit, which may itself be nil, that has no secrets.
func NewMask(kit *api.Kit) *Mask {
	m := &Mask{whole: kit.Mask(), pieces: newPieces()}
	if m.whole == nil {
		return nil
	}
	var telling []iter.Seq2[string, string]
	for _, values := range []map[string]string{kit.Secrets, kit.ConnectorSecrets} {
		for name, value := range values {
			m.pieces.add(name, strings.TrimSpace(value))
			m.names, telling = append(m.names, name), append(telling, maps.All(map[string]string{name: tellingLines(value)}))
		}
	}
	slices.Sort(m.names)
	m.telling = api.NewMask(telling...)
	return m
}

func label(name string) string { return "[secret:" + name + "]" }

// Text masks whole values, and each line of a value that has several.
func (m *Mask) Text(text string) string {
	if m == nil {
		return text
	}
	if text = m.whole.Hide(text); api.Clipped(text) || strings.HasSuffix(text, "…") { // perhaps within a value
		return m.pieces.mask(text)
	}
	return text
}

// Log also masks parts of values, for text that has been wrapped or clipped. It
// may hide an innocent word that a value holds, such as a host's name.
func (m *Mask) Log(text string) string {
	if m == nil {
		return text
	}
	return m.pieces.mask(m.whole.Hide(text))
}

// Data masks a file or a message. In JSON it sees through any escapes.
func (m *Mask) Data(data []byte) []byte {
	if m == nil {
		return data
	}
	return []byte(m.whole.Hide(string(api.RewriteJSON(data, m.Text))))
}
