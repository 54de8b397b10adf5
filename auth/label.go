package auth

import "cmp"

// Label gives the name under which a person is shown to others. Anybody can
// claim an address, so a person whose email is not verified is marked.
func Label(name, email string, verified bool) string {
	label := cmp.Or(name, email, "Somebody")
	if !verified {
		return label + " (unverified)"
	}
	return label
}
