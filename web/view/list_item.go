package view

import (
	"github.com/a-h/templ"

	"github.com/intray/intray/server/api"
)

// itemData gives the attributes by which the keys and the palette act on a row or a thread.
func (f Frame) itemData(row api.Row) templ.Attributes {
	return templ.Attributes{"data-item": row.ID}
}
