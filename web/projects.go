package web

import (
	"net/http"
	"slices"

	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

func (s site) addProjectPages() {
	s.get(workspace+"/projects", s.inside(visit.projects))
	s.get(workspace+"/projects/new", s.inside(visit.newProject))
	s.get(workspace+"/projects/:slug/settings", s.inside(visit.project))
	s.get(workspace+"/settings", s.inside(visit.agentSettings))
	s.post(workspace+"/sample", s.inside(visit.sample))
}

func (v visit) projects() error {
	frame, err := v.frame()
	if err != nil {
		return err
	}
	return render(v, http.StatusOK, view.Projects(frame))
}

func (v visit) newProject() error {
	if err := access.Check(v.who, access.Decide); err != nil {
		return err
	}
	frame, err := v.frame()
	if err != nil {
		return err
	}
	return render(v, http.StatusOK, view.Project{Frame: frame}.HTML())
}

func (v visit) project() (err error) {
	var p view.Project
	if p.Frame, err = v.frame(); err != nil {
		return err
	}
	at := slices.IndexFunc(p.Projects, func(project api.Project) bool { return project.Slug == v.Param("slug") })
	if at < 0 {
		return api.NotFound("project", v.Param("slug"))
	}
	p.Project = p.Projects[at]
	if p.Offered, err = v.offered(p.Runtime); err != nil {
		return err
	}
	standings, err := v.srv.Permissions.List(v.ctx, v.who)
	if err != nil {
		return err
	}
	p.Standings = slices.DeleteFunc(standings.Permissions, func(s api.Standing) bool { return s.Project != p.Slug })
	return render(v, http.StatusOK, p.HTML())
}

func (v visit) agentSettings() error {
	settings, err := v.srv.Settings.Get(v.ctx, v.who)
	if err != nil {
		return err
	}
	frame, err := v.frame()
	if err != nil {
		return err
	}
	return render(v, http.StatusOK, view.AgentSettings(frame, settings))
}

// offered gives what the workers can run, with the models of one runtime.
func (v visit) offered(runtime string) (view.Offered, error) {
	workers, err := v.srv.Queue.Workers(v.ctx, v.who)
	return view.OfferedBy(workers.Workers, runtime), err
}

// sample files the sample project's task.
func (v visit) sample() error {
	filed, err := v.srv.Projects.Sample(v.ctx, v.who)
	if err != nil {
		return err
	}
	return v.JSON(http.StatusOK, filed)
}
