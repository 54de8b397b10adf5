package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// FileName is what the key's file is called in a data directory.
const FileName = "secret.key"

const (
	keySize         = 32
	fingerprintSize = 8
)

type key struct {
	cipher      cipher.AEAD // AES-256-GCM
	fingerprint []byte      // names the key without revealing it
}

func derive(text string) (*key, error) {
	if text = strings.TrimSpace(text); len(text) < keySize {
		return nil, fmt.Errorf("a secret key needs at least %d characters: make one with openssl rand -hex 32", keySize)
	}
	derived, err := hkdf.Key(sha256.New, []byte(text), nil, "intray vault", keySize+fingerprintSize)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived[:keySize])
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	return &key{cipher: gcm, fingerprint: derived[keySize:]}, err
}

func read(path string) (*key, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return derive(string(text))
}

// readOrMake gives the same key to any number of processes that call it at once.
func readOrMake(path string) (*key, error) {
	if path == "" {
		return nil, ErrNoKey
	}
	if k, err := read(path); !errors.Is(err, fs.ErrNotExist) {
		return k, err
	}
	if err := makeFile(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%w (%s)", ErrNoKey, err.Error())
	}
	return read(path)
}

// makeFile puts a whole, durable file in place, and never over another.
func makeFile(path string) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(rand.Text() + rand.Text() + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); err != nil {
		return err
	}
	listing, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(listing.Sync(), listing.Close())
}
