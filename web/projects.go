package web

import (
	"net/http"

	"github.com/intray/intray/web/view"
)

func (v visit) projects() error {
	frame, err := v.frame()
	if err != nil {
		return err
	}
	return render(v, http.StatusOK, view.Projects(frame))
}

// sample files the sample project's task.
func (v visit) sample() error {
	filed, err := v.srv.Projects.Sample(v.ctx, v.who)
	if err != nil {
		return err
	}
	return v.JSON(http.StatusOK, filed)
}
