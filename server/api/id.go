package api

import "strings"

// IDLength is the length of every id but a session's.
const IDLength = 12

// IsID reports whether text could be an id, which is made of lower-case letters and digits.
func IsID(text string) bool {
	return len(text) == IDLength && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}
