package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Environment gives the variables of any agent.
func (j Job) Environment() []string {
	var env []string
	for name, value := range j.Secrets {
		env = append(env, name+"="+value)
	}
	if j.SkillDir != "" {
		env = append(env, "INTRAY_SKILLS="+j.SkillDir)
	}
	return slices.Concat(env, j.Env, []string{"INTRAY_ATTACHMENTS=" + j.Attachments, "INTRAY_ARTIFACTS=" + j.Artifacts})
}

// home gives the directory in which the CLI will keep the job's conversation.
func (c CLI) home(job Job) string {
	return cmp.Or(job.Account, Getenv(job.Env, c.HomeVariable), filepath.Join(Getenv(job.Env, "HOME"), c.Home))
}

// Environment gives the variables that make the CLI use the job's account.
func (c CLI) Environment(job Job) []string {
	env := job.Environment()
	if job.Account == "" {
		return env
	}
	env = slices.DeleteFunc(env, func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(c.KeyVariables, name) // a key would outrank the login
	})
	// Naming the default directory would make Claude Code look for another login.
	if job.Account != c.home(Job{Env: job.Env}) {
		env = append(env, c.HomeVariable+"="+job.Account)
	}
	return env
}

// ModelKeys names the variables that hold a provider's secret. Sandboxed commands
// get none of them, whichever agent runs them.
func ModelKeys() []string {
	return []string{
		"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK",
		"OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "AZURE_OPENAI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY",
	}
}
