package permission

import (
	"reflect"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// mayPass refuses those whom a row's guard doesn't name.
func mayPass(who auth.Principal, guard *item.Guard) error {
	switch {
	case guard == nil, guard.Person == who.PersonID:
		return nil
	case guard.Admins:
		return access.Check(who, access.Manage)
	}
	return api.Forbidden("This is about somebody else's machine, so only they can decide.")
}

// MayPatch lets a guarded row be assigned or closed, by those who may answer it. What it shows never changes.
func MayPatch(who auth.Principal, it *item.Item, in api.Patch) error {
	if it == nil || it.Guard == nil {
		return nil
	}
	if in.Status != nil && *in.Status == api.StatusDone {
		in.Status = nil
	}
	if in.Owner, in.Priority = nil, nil; !reflect.ValueOf(in).IsZero() {
		return api.Forbidden("This row of the server's can't be changed. Answer it, or close it.")
	}
	return mayPass(who, it.Guard)
}
