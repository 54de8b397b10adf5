package db

import (
	"crypto/rand"
	"strings"
)

// NewID gives a key for a new row: 60 random bits, as 12 lower-case letters and digits.
func NewID() string { return strings.ToLower(rand.Text()[:12]) }
