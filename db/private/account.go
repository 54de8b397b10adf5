package private

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// adoptAccount picks the account that runs PostgreSQL, which refuses to run as
// root, and gives it home. For any other user it is nil: their own.
func adoptAccount(home *os.File) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	var owner syscall.Stat_t
	if err := syscall.Stat(home.Name(), &owner); err != nil {
		return nil, fmt.Errorf("find the owner of %s: %w", home.Name(), err)
	}
	if owner.Uid != 0 {
		return &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}, nil
	}

	account, err := user.Lookup("postgres")
	if err != nil {
		account, err = user.Lookup("nobody")
	}
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL can't run as root: add a user named postgres, or run intray as an ordinary user: %w", err)
	}
	uid, uidErr := strconv.Atoi(account.Uid)
	gid, gidErr := strconv.Atoi(account.Gid)
	if err = errors.Join(uidErr, gidErr); err == nil {
		err = home.Chown(uid, gid)
	}
	if err != nil {
		return nil, fmt.Errorf("give %s to the user %s: %w", home.Name(), account.Username, err)
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
}
