package web

import (
	"cmp"
	"math"
	"strconv"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

func (s site) addFleetPages() {
	s.get(workspace+"/workers", s.inside(visit.workersPage))
	s.get(workspace+"/usage", s.inside(visit.usagePage))
	s.form(workspace+"/workers/:id/:mode", func(v visit) error {
		return v.backTo("/workers", v.srv.Fleet.SetMode(v.ctx, v.who, v.Param("id"), api.WorkerMode(v.Param("mode"))))
	})
	s.form(workspace+"/consents/:id", func(v visit) error {
		consent := api.Consent{Project: v.FormValue("project"), Connector: v.FormValue("connector"), Digest: v.FormValue("digest")}
		return v.backTo("/workers", v.srv.Fleet.SetConsent(v.ctx, v.who, v.Param("id"), consent))
	})
	for path, paused := range map[string]bool{"/pause": true, "/resume": false} {
		s.form(workspace+path, func(v visit) error {
			return v.backTo("/workers", v.srv.Fleet.Pause(v.ctx, v.who, api.Pause{Project: v.FormValue("project"), Paused: paused}))
		})
	}
	s.form(workspace+"/caps", func(v visit) error {
		task, taskErr := v.amounts("task")
		day, dayErr := v.amounts("day")
		if err := cmp.Or(taskErr, dayErr); err != nil {
			return err
		}
		return v.backTo("/workers", v.srv.Fleet.SetCaps(v.ctx, v.who, api.Caps{Task: task, Day: day}))
	})
}

func (v visit) workersPage() (err error) {
	page := view.Workers{Who: v.who}
	if page.Frame, err = v.frame(); err != nil {
		return err
	}
	if page.Fleet, err = v.srv.Fleet.Get(v.ctx, v.who); err != nil {
		return err
	}
	page.List, err = v.srv.Queue.Workers(v.ctx, v.who)
	return show(v, err, page.HTML())
}

func (v visit) usagePage() (err error) {
	var page view.Usage
	if page.Frame, err = v.frame(); err != nil {
		return err
	}
	days, _ := strconv.Atoi(v.QueryParam("days")) // anything but a number means the default
	page.Report, err = v.srv.Fleet.Usage(v.ctx, v.who, api.UsageQuery{Days: days})
	return show(v, err, page.HTML())
}

// amounts reads one row of the form of caps, in which an empty field means no cap.
func (v visit) amounts(scope string) (api.Amounts, error) {
	var numbers [4]float64
	for i, name := range []string{"minutes", "sessions", "tokens", "cost"} {
		number, err := strconv.ParseFloat(cmp.Or(v.FormValue(scope+"-"+name), "0"), 64)
		if valid := err == nil && number >= 0 && number <= 1e9; !valid {
			return api.Amounts{}, api.Invalid("The cap on %s is not a number from 0 to 10^9. Leave it empty for no cap.", name)
		}
		numbers[i] = number
	}
	return api.Amounts{Minutes: numbers[0], Sessions: int64(math.Ceil(numbers[1])), Tokens: int64(math.Round(numbers[2] * 1e6)), Cost: numbers[3]}, nil
}
