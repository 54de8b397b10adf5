package access

import "github.com/intray/intray/auth"

// CheckMaker refuses all but admins and the person who made a thing.
func CheckMaker(who auth.Principal, maker string) error {
	if who.PersonID == maker {
		return Check(who, Decide)
	}
	return Check(who, Manage)
}
