package api

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"strings"
)

// LoginPath is the page on which a person lets a terminal in.
const LoginPath = "/login"

// LoginKey is the hash of a token that a terminal made up for itself. A person
// approves the key in any browser, and the secret never leaves the terminal
// until it is used.
type LoginKey [sha256.Size]byte

// NewLogin makes up a personal token and gives it with its key.
func NewLogin() (secret string, key LoginKey) {
	secret = "intray_personal_" + strings.ToLower(rand.Text())
	return secret, sha256.Sum256([]byte(secret))
}

// ParseLoginKey reads what String wrote.
func ParseLoginKey(text string) (LoginKey, error) {
	hash, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(hash) != sha256.Size {
		return LoginKey{}, Invalid("This link is not whole. Copy all of it from the terminal.")
	}
	return LoginKey(hash), nil
}

func (k LoginKey) String() string { return base64.RawURLEncoding.EncodeToString(k[:]) }

// Code is what both the terminal and the page show, for the person to compare.
func (k LoginKey) Code() string {
	code := base32.StdEncoding.EncodeToString(k[:5])
	return code[:4] + "-" + code[4:]
}
