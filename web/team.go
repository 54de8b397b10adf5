package web

import (
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

func (s site) addTeamPages() {
	s.get(workspace+"/members", s.inside(visit.membersPage))
	s.form(workspace+"/members/:id/role", func(v visit) error {
		_, err := v.srv.Team.SetRole(v.ctx, v.who, v.Param("id"), v.FormValue("role"))
		return v.backTo("/members", err)
	})
	s.form(workspace+"/members/:id/remove", func(v visit) error {
		err := v.srv.Team.Remove(v.ctx, v.who, v.Param("id"))
		if v.Param("id") == v.who.PersonID {
			return then(v, err, "/")
		}
		return v.backTo("/members", err)
	})
	s.form(workspace+"/invitations", func(v visit) error {
		made, err := v.srv.Team.Invite(v.ctx, v.who, api.NewInvitation{Email: v.FormValue("email"), Role: v.FormValue("role")})
		return show(v, err, view.Invited(v.who.Workspace, made))
	})
	s.form(workspace+"/invitations/:id/revoke", func(v visit) error {
		return v.backTo("/members", v.srv.Team.RevokeInvitation(v.ctx, v.who, v.Param("id")))
	})

	s.get(workspace+"/workspace", s.inside(func(v visit) error {
		frame, err := v.frame()
		return show(v, err, view.WorkspaceSettings(frame, v.who))
	}))
	s.form(workspace+"/workspace/name", func(v visit) error {
		return v.patchWorkspace(api.WorkspacePatch{Name: new(v.FormValue("name"))})
	})
	s.form(workspace+"/workspace/archive", func(v visit) error { return v.patchWorkspace(api.WorkspacePatch{Archived: new(true)}) })
	s.form(workspace+"/workspace/restore", func(v visit) error { return v.patchWorkspace(api.WorkspacePatch{Archived: new(false)}) })
	s.form(workspace+"/workspace/purge", visit.purgeWorkspace)
	s.get(workspace+"/audit", s.inside(visit.auditPage))
}

func (v visit) membersPage() (err error) {
	page := view.Team{Who: v.who}
	if page.Frame, err = v.frame(); err != nil {
		return err
	}
	if page.People, err = v.srv.Team.Members(v.ctx, v.who); err != nil {
		return err
	}
	if access.May(v.who, access.Oversee) {
		page.Open, err = v.srv.Team.Invitations(v.ctx, v.who)
	}
	return show(v, err, page.HTML())
}

func (v visit) patchWorkspace(patch api.WorkspacePatch) error {
	_, err := v.srv.Team.Patch(v.ctx, v.who, patch)
	return v.backTo("/workspace", err)
}

func (v visit) purgeWorkspace() error {
	if v.FormValue("slug") != v.who.Workspace && access.May(v.who, access.Own) {
		return api.Invalid("To purge this workspace, type its slug: %s.", v.who.Workspace)
	}
	return then(v, v.srv.Team.Purge(v.ctx, v.who), "/")
}

func (v visit) auditPage() error {
	page, err := v.srv.Audit.List(v.ctx, v.who, v.QueryParam("cursor"))
	if err != nil {
		return err
	}
	frame, err := v.frame()
	return show(v, err, view.AuditLog(frame, page))
}
