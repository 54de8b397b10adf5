package api

import (
	"context"
	"net/http"
)

// Kit is what one session is given beyond its brief.
type Kit struct {
	Skills     []SkillRef        `json:"skills,omitempty"`
	Connectors []Connector       `json:"connectors,omitempty"`
	Secrets    map[string]string `json:"secrets,omitempty" doc:"Values by name, for the agent's environment."`
}

// SkillRef names one version of a skill.
type SkillRef struct {
	Name   string `json:"name"`
	Digest string `json:"digest" doc:"Changes with the skill's files."`
}

// SkillFile is one file of a skill's folder.
type SkillFile struct {
	Path       string `json:"path" doc:"Relative to the folder, with slashes."`
	Content    []byte `json:"content"`
	Executable bool   `json:"executable,omitempty"`
}

// SkillFiles is a skill's folder.
type SkillFiles struct {
	Files []SkillFile `json:"files" nullable:"false"`
}

// Connector is an MCP server, reached at a URL or started by a command.
type Connector struct {
	Name    string            `json:"name" doc:"Lower-case letters, digits and dashes."`
	URL     string            `json:"url,omitempty" doc:"For streamable HTTP."`
	Headers map[string]string `json:"headers,omitempty" doc:"With a URL. ${NAME} in a value stands for that secret."`
	Command []string          `json:"command,omitempty" doc:"A program and its arguments, for stdio."`
	Env     map[string]string `json:"env,omitempty" doc:"With a command. ${NAME} in a value stands for that secret."`
	Tools   []string          `json:"tools" doc:"The only tools that an agent may call."`
}

// SessionSkill gives the files of a skill in the kit of a session that the worker holds.
func (c *Client) SessionSkill(ctx context.Context, session, name string) ([]SkillFile, error) {
	reply, err := call[SkillFiles](ctx, c, request{method: http.MethodGet, url: c.Endpoint("sessions", session, "skills", name)})
	return reply.Files, err
}
