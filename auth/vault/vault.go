// Package vault seals the secrets that the server must be able to read again,
// under a key that is kept outside the database.
package vault

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/vaultdb"
)

// ErrWrongKey means that the database's secrets were sealed under a key that this replica lacks.
var ErrWrongKey = errors.New("this server lacks the key that the stored secrets were sealed under: " +
	"give every replica that key with INTRAY_SECRET_KEY or --secret-key-file")

// ErrNoKey means that no key was given, and that none could be made.
var ErrNoKey = errors.New("this server has no key to seal secrets under: give it one with INTRAY_SECRET_KEY or --secret-key-file")

// Place is where a secret is kept. A sealed secret opens there and nowhere else.
type Place struct {
	WorkspaceID string // empty for a secret of the whole server's
	Kind        string // such as "hook"
	ID          string // of its row
}

func (p Place) label() []byte { return fmt.Appendf(nil, "%q%q%q", p.WorkspaceID, p.Kind, p.ID) }

// Vault seals and opens secrets. It is safe for concurrent use.
type Vault struct {
	file string // where the key is, unless it was given
	last atomic.Pointer[key]
}

// WithKey gives a vault whose key is a text of at least 32 characters.
func WithKey(text string) (*Vault, error) {
	k, err := derive(text)
	if err != nil {
		return nil, err
	}
	v := &Vault{}
	v.last.Store(k)
	return v, nil
}

// InFile gives a vault whose key is in a private file. The file and its
// directory are made when the database's first secret is sealed. With no path
// there is no key.
func InFile(path string) *Vault { return &Vault{file: path} }

// Seal encrypts a secret for a place. The first secret settles which key the
// database uses, and from then on any other is ErrWrongKey. Inside a
// transaction, pass that transaction as conn.
func (v *Vault) Seal(ctx context.Context, conn vaultdb.DBTX, place Place, secret string) ([]byte, error) {
	fingerprint, err := vaultdb.New(conn).KeyFingerprint(ctx)
	if db.Missing(err) {
		fingerprint, err = v.adopt(ctx, conn)
	}
	if err != nil {
		return nil, fmt.Errorf("find the secret key: %w", err)
	}
	k, err := v.key(fingerprint)
	if err != nil {
		return nil, err
	}
	return k.cipher.Seal(fingerprint, nil, []byte(secret), place.label()), nil
}

// Open decrypts what Seal gave for the same place.
func (v *Vault) Open(place Place, sealed []byte) (string, error) {
	split := min(fingerprintSize, len(sealed))
	k, err := v.key(sealed[:split])
	if err != nil {
		return "", err
	}
	secret, err := k.cipher.Open(nil, nil, sealed[split:], place.label())
	if err != nil {
		return "", fmt.Errorf("open the secret of %s %s: %w", place.Kind, place.ID, err)
	}
	return string(secret), nil
}

// adopt offers this vault's key to the database, and gives the fingerprint of the one that came first.
func (v *Vault) adopt(ctx context.Context, conn vaultdb.DBTX) (_ []byte, err error) {
	k := v.last.Load()
	if k == nil {
		if k, err = readOrMake(v.file); err != nil {
			return nil, err
		}
	}
	return vaultdb.New(conn).KeyAdopt(ctx, k.fingerprint)
}

// key gives the key with a fingerprint. The file is read until it has been
// right once, so putting the right one in its place needs no restart.
func (v *Vault) key(fingerprint []byte) (*key, error) {
	if k := v.last.Load(); k != nil && bytes.Equal(k.fingerprint, fingerprint) {
		return k, nil
	}
	if v.file == "" {
		return nil, ErrWrongKey
	}
	k, err := read(v.file)
	if err != nil {
		return nil, fmt.Errorf("%w (%s)", ErrWrongKey, err.Error())
	}
	if !bytes.Equal(k.fingerprint, fingerprint) {
		return nil, fmt.Errorf("%w (%s holds another)", ErrWrongKey, v.file)
	}
	v.last.Store(k)
	return k, nil
}
