package worker

import (
	"slices"
	"strings"
)

// AgentEnv picks the settings of env that agents get: those that programs need
// in order to run, and those named in pass.
func AgentEnv(env, pass []string) []string {
	allowed := []string{
		"HOME", "USER", "LOGNAME", "PATH", "SHELL", "TMPDIR", "TZ", "LANG", "LANGUAGE",
		"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS",
	}
	for _, cli := range CLIs() {
		allowed = append(allowed, cli.HomeVariable)
	}
	proxies := []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"}
	return slices.DeleteFunc(slices.Clone(env), func(setting string) bool {
		name, value, _ := strings.Cut(setting, "=")
		openProxy := slices.Contains(proxies, strings.ToUpper(name)) && !strings.Contains(value, "@") // no credentials
		keep := slices.Contains(allowed, name) || strings.HasPrefix(name, "LC_") || openProxy || slices.Contains(pass, name)
		return !keep
	})
}
