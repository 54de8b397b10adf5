package api_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"maps"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestAMaskHidesAValueInItsCommonForms(t *testing.T) {
	t.Parallel()
	const value = `made up/<"é>?~(value)`
	long := strings.Repeat("0123456789", 9)
	mask := api.NewMask(maps.All(map[string]string{"ONE": value, "LONG": long, "LONGER": long + "-more", "KEY": "{\n  first-line\n  second-line\n}\n"}))
	quoted, err := json.Marshal(value)
	require.NoError(t, err)
	for _, form := range []string{
		value, strings.Trim(string(quoted), `"`), `made up/<\"\u00e9>?~(value)`, url.QueryEscape(value), url.PathEscape(value),
		"made%20up%2F%3C%22%C3%A9%3E%3F~(value)", hex.EncodeToString([]byte(value)),
		base64.StdEncoding.EncodeToString([]byte(value)), base64.RawURLEncoding.EncodeToString([]byte(value)),
	} {
		assert.Equal(t, "a [secret:ONE] b", mask.Hide("a "+form+" b"), form)
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		assert.Regexp(t, `^.{0,6}\[secret:ONE\].{0,5}$`, mask.Hide(base64.StdEncoding.EncodeToString([]byte(user+value+"\n"))))
	}
	wrapped := base64.StdEncoding.EncodeToString([]byte(long))
	assert.Equal(t, 2, strings.Count(mask.Hide(wrapped[:76]+"\n"+wrapped[76:]), "[secret:LONG"))
	assert.Equal(t, "[secret:LONGER]", mask.Hide(long+"-more"))
	assert.Equal(t, "{ 2: [secret:KEY] }", mask.Hide("{ 2: second-line }"))
	assert.Equal(t, value, (*api.Kit)(nil).Mask().Hide(value))
}

func TestASecretCannotTakeTheNameOfAVariableThatSteers(t *testing.T) {
	t.Parallel()
	for name := range strings.FieldsSeq(`PATH HOME LD_PRELOAD DYLD_INSERT_LIBRARIES NODE_OPTIONS NODE_EXTRA_CA_CERTS INTRAY_TOKEN ANTHROPIC_BASE_URL
		OPENAI_API_KEY CLAUDE_CODE_USE_BEDROCK CODEX_HOME HTTPS_PROXY https_proxy GIT_SSH_COMMAND BASH_ENV ZDOTDIR PYTHONSTARTUP JAVA_TOOL_OPTIONS
		NPM_CONFIG_SCRIPT_SHELL GOFLAGS SSL_CERT_FILE SSH_AUTH_SOCK AWS_ENDPOINT_URL_BEDROCK PROMPT_COMMAND TMPDIR PORT A=B 1A
		LESSKEY MANOPT RSYNC_RSH RUBYGEMS_GEMDEPS RIPGREP_PRE CMAKE_C_COMPILER_LAUNCHER HGMERGE TF_CLI_ARGS_plan SUDO_ASKPASS ANY_OTHER`) {
		assert.Error(t, api.CheckSecretName(name), name)
	}
	for name := range strings.FieldsSeq("GITHUB_TOKEN NODE_AUTH_TOKEN DATABASE_URL AWS_SECRET_ACCESS_KEY CARGO_REGISTRY_TOKEN SSH_KEY RUBYGEMS_API_KEY TERRAFORM_TOKEN PGPASSWORD SECRET_OPENAI_API_KEY") {
		assert.NoError(t, api.CheckSecretName(name), name)
	}
}
