package api

import (
	"path"
	"regexp"
	"strings"
)

// Limits on a secret's value, in bytes. A shorter one would be masked in ordinary text too.
const (
	MinSecret = 8
	MaxSecret = 16 << 10
)

// Secret is a secret as it is listed. Only a claim has its value.
type Secret struct {
	Name string `json:"name"`
	Granted
}

// Secrets is a workspace's secrets, by name.
type Secrets struct {
	Secrets []Secret `json:"secrets" nullable:"false"`
}

// NewSecret adds a secret, or replaces its value.
type NewSecret struct {
	Value string `json:"value" writeOnly:"true"`
	Grants
}

var secretName = regexp.MustCompile(`^[A-Z][A-Z0-9_]{0,99}$`)

// steering matches the variables that choose what a program loads, runs or calls.
const steering = `
	*PATH *HOME *DIR *DIRS *_ROOT *_PREFIX *_FILE *_BIN *_EXE *_EXEC *_EXECUTABLE *_SOCK *CONFIG* *_CONF *RC *_ENV
	*OPTIONS *OPTS *OPT *FLAGS *_ARGS *_COMMAND *_CMD *_WRAPPER *_HOOK *_HOOKS *_PLUGINS *_PRELOAD *SHELL *EDITOR *PAGER *ASKPASS *BROWSER
	*PROXY *_BASE_URL *_API_BASE *_ENDPOINT_URL* *_INDEX *_INDEX_URL *_MIRROR *_REGISTRY *_CA_BUNDLE *_CA_CERTS
	INTRAY* ANTHROPIC_* CLAUDE* CODEX_* OPENAI_* AZURE_OPENAI_* GEMINI_* OPENCODE_* VERTEX_* CLOUD_ML_* MCP_* OTEL_* DISABLE_* ENABLE_* MAX_*_TOKENS
	AWS_PROFILE AWS_BEARER_TOKEN_* AWS_CONTAINER_* GOOGLE_API_KEY GOOGLE_APPLICATION_CREDENTIALS GOOGLE_GENAI_* IS_SANDBOX
	LD_* DYLD_* GLIBC_* MALLOC_* GCONV_* LC_* LANG LANGUAGE TZ TERM* TMP TEMP XDG_* DBUS_* DISPLAY HOSTALIASES LOCALDOMAIN
	USER LOGNAME PWD OLDPWD PORT IFS ENV BASH* PS[0-4] VISUAL LESS* COMSPEC PATHEXT SYSTEMROOT *APPDATA USERPROFILE
	GIT_* SSH_AGENT* SSH_ASKPASS* GH_HOST GH_REPO SSL_* OPENSSL_* SSLKEYLOGFILE CURL_* DOCKER_HOST DOCKER_CONTEXT
	NODE_TLS_* NODE_REPL_* NODE_DEBUG* NODE_V8_* NODE_COMPILE_* BUN_* DENO_* COREPACK_* PYTHON* PIP_* PERL5* *LIB LUA_* PHP_* DOTNET_* COR_* CORECLR_*
	GOROOT GOBIN GOENV GOTOOLCHAIN GODEBUG GOAUTH GOCACHE* GOSUMDB GONOSUMDB GOINSECURE GOPRIVATE RUST* CARGO_BUILD_* CARGO_TARGET_* CC CXX LD AR MAKE*`

// CheckSecretName refuses a name that is no environment variable's, or that
// would let the server steer the programs on a worker. Workers check it too.
func CheckSecretName(name string) error {
	if !secretName.MatchString(name) {
		return Invalid("%.80q can't name a secret. Use up to 100 capital letters, digits and underscores, such as DEPLOY_TOKEN.", name)
	}
	for pattern := range strings.FieldsSeq(steering) {
		if steers, _ := path.Match(pattern, name); steers { // the patterns are well formed
			return Invalid("%s can't hold a secret, since a variable like it steers the programs on a worker. Choose another name, or have the worker's owner pass it with --pass-env.", name)
		}
	}
	return nil
}
