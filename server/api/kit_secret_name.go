package api

import (
	"path"
	"regexp"
	"strings"
)

var secretName = regexp.MustCompile(`^[A-Z][A-Z0-9_]{0,99}$`)

const (
	// credentials matches the names that say what they hold. The variables that choose what a
	// program loads, runs or calls are too many to list, so any other name is taken for one.
	credentials = `
		SECRET_* *TOKEN *SECRET *PASSWORD *PASSPHRASE KEY *_KEY *APIKEY *_KEY_ID *_PASS *_PAT *_USERNAME *_CLIENT_ID
		*_DSN *_CONNECTION_STRING *DATABASE_URL *DATABASE_URI *REDIS_URL *MONGODB_URI *WEBHOOK_URL`

	// logins matches the credentials with which an agent would work under another account.
	logins = `
		INTRAY* ANTHROPIC_* CLAUDE* CODEX_* OPENAI_* AZURE_OPENAI_* GEMINI_* OPENCODE_* GOOGLE_API_KEY`
)

// CheckSecretName refuses a name with which the server could steer the programs
// on a worker. Workers check it too.
func CheckSecretName(name string) error {
	switch {
	case !secretName.MatchString(name):
		return Invalid("%.80q can't name a secret. Use up to 100 capital letters, digits and underscores, such as DEPLOY_TOKEN.", name)
	case matches(logins, name):
		return Invalid("%s can't hold a secret, since a worker's agents use its own logins. Name it SECRET_%[1]s.", name)
	}
	return checkCredential(name)
}

// CheckVariables refuses a secret in a variable that could steer the command, since
// the value is hidden from whoever consents, and can change after that.
func (c Connector) CheckVariables() error {
	for name, value := range c.Env {
		if !variableName.MatchString(name) {
			return Invalid("%.80q can't name a variable. Use letters, digits and underscores.", name)
		}
		if err := checkCredential(strings.ToUpper(name)); err != nil && SecretsIn(value) != nil {
			return err
		}
	}
	return nil
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func checkCredential(name string) error {
	if !matches(credentials, name) {
		return Invalid("%.100s can't hold a secret, since such a variable may steer the programs on a worker. "+
			"End the name with _TOKEN, _KEY, _SECRET or _PASSWORD, or start it with SECRET_.", name)
	}
	return nil
}

func matches(patterns, name string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if found, _ := path.Match(pattern, name); found { // the patterns are well formed
			return true
		}
	}
	return false
}
