package web_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestAnAgentIsEquippedOnThePages(t *testing.T) {
	s := start(t)
	_, err := s.Owner.CreateAgent(t.Context(), api.Agent{Name: "scribe"})
	require.NoError(t, err)
	tab := s.browse()
	tab.Tolerate("422")
	tab.Tolerate("409")
	const hostile, value = "<img src=x onerror=alert(1)>", "a made-up value"
	save := func(selector, text string) {
		tab.Click("#editor button.primary")
		tab.See(selector, text)
	}

	s.show(tab, "/skills/_new")
	upload := func(content string) {
		browsertest.Eval[int](tab, `(() => {
			const chosen = new DataTransfer();
			chosen.items.add(new File([`+strconv.Quote(content)+`], "SKILL.md"));
			return (document.querySelector("[type=file]").files = chosen.files).length;
		})()`)
	}
	upload("No front matter")
	tab.Click("[name=agent]")
	save("#editor .refusal", "must start with a name")
	upload("---\nname: style\ndescription: " + hostile + "\n---\n" + hostile)
	save("#skill-files pre", "---\n"+hostile)
	tab.Audit()

	addSecret := func() {
		s.show(tab, "/secrets/_new")
		tab.Fill("[name=name]", "TOKEN")
		tab.Fill("[name=value]", value)
	}
	addSecret()
	save("tbody", "nobody")
	addSecret()
	save("#editor .refusal", "already")
	s.show(tab, "/secrets/TOKEN")
	assert.NotContains(t, browsertest.Eval[string](tab, "document.documentElement.outerHTML"), value)
	tab.Click("[name=agent]")
	tab.Audit()
	save("tbody", "scribe")

	s.show(tab, "/connectors/_new")
	tab.Fill("#editor [name=name]", "browser")
	tab.Click("[name=by][value=command]")
	tab.Fill("[name=command]", "browse $HOME")
	tab.Fill("[name=env]", "KEY=${TOKEN}")
	tab.Fill("[name=tools]", "look, click")
	tab.Click("[name=agent]")
	save("#editor .refusal", "No shell")
	tab.Fill("[name=command]", `browse "a b" '$HOME'`)
	tab.Audit()
	save("tbody", "browse 'a b' '$HOME'")

	s.file(s.Owner, api.NewItem{Title: "Task", Agent: "scribe"})
	worker := s.Worker()
	claim, err := worker.Claim(t.Context(), api.ClaimRequest{})
	require.NoError(t, err)
	require.Nil(t, claim)
	s.show(tab, "/workers")
	tab.See(".consent", "Not allowed")
	tab.Click(".consent button")
	tab.See(".consent button", "Revoke")
	claim, err = worker.Claim(t.Context(), api.ClaimRequest{})
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"TOKEN": value}, claim.Kit.Secrets)
	assert.Equal(t, "style", claim.Kit.Skills[0].Name)
	assert.Equal(t, []api.Connector{{
		Name: "browser", Command: []string{"browse", "a b", "$HOME"}, Env: map[string]string{"KEY": "${TOKEN}"}, Tools: []string{"click", "look"},
	}}, claim.Kit.Connectors)

	s.show(tab, "/skills/style")
	tab.Click("[name=agent]")
	save("tbody", "nobody")
}
