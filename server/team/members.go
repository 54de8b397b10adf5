package team

import (
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

var errRole = api.Invalid("A role is owner, admin, member or viewer.")

// SetRole changes a member's role.
func (s *Service) SetRole(ctx context.Context, who auth.Principal, id, role string) (api.Member, error) {
	if !auth.Role(role).Valid() {
		return api.Member{}, errRole
	}
	return s.change(ctx, who, access.Oversee, id, role)
}

// Remove takes a person out of the workspace, with their tokens and invitations. Anybody may remove themselves.
func (s *Service) Remove(ctx context.Context, who auth.Principal, id string) error {
	ability := access.Oversee
	if id == who.PersonID {
		ability = access.OwnTokens
	}
	_, err := s.change(ctx, who, ability, id, noRole)
	return err
}

func (s *Service) change(ctx context.Context, who auth.Principal, ability access.Ability, id, role string) (api.Member, error) {
	if err := access.Check(who, ability); err != nil {
		return api.Member{}, err
	}
	var members roster
	changed, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Member]{
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			members, err = batchRoster(ctx, b)
			return err
		},
		Decide: func(b *ledger.Batch) (api.Member, error) {
			was := members[id]
			if err := members.check(who, ability, was.Role, role); err != nil {
				return was, err
			}
			switch {
			case was.Role == noRole:
				return was, api.NotFound("member", id)
			case was.Role == role:
				return was, nil
			case members.strands(id, role):
				return was, api.Conflict("%s is the last owner. Make somebody else an owner first.", was.Name)
			}
			b.Effect(func(ctx context.Context) error { return storeRole(ctx, b.DB, who, was, role) })
			is := was
			is.Role = role
			members[id] = is
			return is, nil
		},
	})
	if err != nil {
		return changed, err
	}
	return changed, s.Guard.Recheck(ctx)
}
