package kit

import (
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

// Routes adds the calls of skills, connectors and secrets to the API. Each
// write is a PUT or a DELETE, so nothing of it is kept for an Idempotency-Key.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "list-skills", Route: "GET /w/{workspace}/skills", Summary: "List skills"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Skills, error) {
			return s.Skills(ctx, who)
		})
	route.Add(a, route.Call{Name: "put-skill", Route: "PUT /w/{workspace}/skills", Summary: "Add a skill, or replace its files"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.NewSkill }) (api.Skill, error) {
			return s.PutSkill(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "get-skill-files", Route: "GET /w/{workspace}/skills/{id}/files", Summary: "Read a skill's files"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.SkillFiles, error) {
			return s.SkillFiles(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "get-session-skill", Route: "GET /w/{workspace}/sessions/{id}/skills/{name}", Summary: "Read a skill in a session's kit"},
		func(ctx context.Context, who auth.Principal, in *struct {
			route.Target
			Name string `path:"name"`
		},
		) (api.SkillFiles, error) {
			return s.SessionSkill(ctx, who, in.ID, in.Name)
		})
	route.Add(a, route.Call{Name: "list-connectors", Route: "GET /w/{workspace}/connectors", Summary: "List connectors"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Connectors, error) {
			return s.Connectors(ctx, who)
		})
	route.Add(a, route.Call{Name: "put-connector", Route: "PUT /w/{workspace}/connectors", Summary: "Add or replace a connector"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.NewConnector }) (api.GrantedConnector, error) {
			return s.PutConnector(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "list-secrets", Route: "GET /w/{workspace}/secrets", Summary: "List secrets by name"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Secrets, error) {
			return s.Secrets(ctx, who)
		})
	route.Add(a, route.Call{Name: "put-secret", Route: "PUT /w/{workspace}/secrets/{id}", Summary: "Add a secret, or replace its value"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.NewSecret]) (api.Secret, error) {
			return s.PutSecret(ctx, who, in.ID, in.Body)
		})
	for _, kind := range api.KitKinds() {
		noun, path := string(kind), "/w/{workspace}/"+kind.Plural()+"/{id}"
		route.Add(a, route.Call{Name: "grant-" + noun, Route: "PUT " + path + "/grants", Summary: "Say who gets a " + noun},
			func(ctx context.Context, who auth.Principal, in *route.Write[api.Grants]) (api.Granted, error) {
				return s.SetGrants(ctx, who, kind, in.ID, in.Body)
			})
		route.AddEmpty(a, route.Call{Name: "remove-" + noun, Route: "DELETE " + path, Summary: "Remove a " + noun},
			func(ctx context.Context, who auth.Principal, in *route.Target) error {
				return s.Remove(ctx, who, kind, in.ID)
			})
	}
}
